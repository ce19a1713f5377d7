package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.util.Collection;
import java.util.List;

/** What a reader says about the nodes that it found in a trace, whatever the shape of the file. */
final class NodeChoice {
    private NodeChoice() {}

    static String tooFewNodes(List<String> nodes) {
        return nodes.isEmpty()
                ? "there are no loads of any node"
                : "there is only one node, " + ColumnNames.listed(nodes) + "; a replay needs the loads of two or more";
    }

    static void checkAtMostACluster(int nodes) {
        if (nodes > Limits.MAX_MEMBERS) {
            throw new IllegalArgumentException("there are more than " + Limits.MAX_MEMBERS
                    + " nodes, the most in a cluster; choose some with --nodes");
        }
    }

    static String notNodes(Collection<String> names) {
        return "not nodes, and left out: " + ColumnNames.listed(names) + "; --nodes chooses otherwise";
    }

    static IllegalArgumentException noSuch(String option, String wanted, Collection<String> present) {
        return new IllegalArgumentException(option + ": the trace has no " + Limits.clip(wanted)
                + (present.isEmpty() ? "" : "; it has " + ColumnNames.listed(present)));
    }
}
