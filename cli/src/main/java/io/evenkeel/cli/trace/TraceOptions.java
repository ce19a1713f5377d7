package io.evenkeel.cli.trace;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a trace, where the file alone does not tell.
 *
 * @param nodes the nodes to replay, in order; empty for all that the trace has
 * @param nodeColumn the column or label that names the node of each sample
 * @param loadColumn the column that holds each sample's load
 */
public record TraceOptions(
        LoadParser.@Nullable Scale scale,
        List<String> nodes,
        @Nullable String nodeColumn,
        @Nullable String loadColumn) {
    public TraceOptions {
        nodes = List.copyOf(nodes);
        if (Set.copyOf(nodes).size() < nodes.size()) {
            throw new IllegalArgumentException("--nodes: a node is named twice");
        }
    }
}
