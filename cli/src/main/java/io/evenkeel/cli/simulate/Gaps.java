package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.state.replay.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Counts each node's missing samples. */
final class Gaps {
    static final String SCORING = "In a gap, a node's last load stands for " + Result.STANDING_ROWS
            + " rows. After that, and before its first sample, the node is scored as 100.";

    /** @param longest the most missing rows in succession */
    record OfNode(String node, long missingRows, long longest) {}

    private final List<String> nodes;
    private final long[] missing;
    private final long[] current;
    private final long[] longest;
    private long rows;

    Gaps(List<String> nodes) {
        this.nodes = nodes;
        missing = new long[nodes.size()];
        current = new long[nodes.size()];
        longest = new long[nodes.size()];
    }

    void add(double[] loads) {
        rows++;
        for (int node = 0; node < loads.length; node++) {
            if (Double.isNaN(loads[node])) {
                missing[node]++;
                longest[node] = Math.max(longest[node], ++current[node]);
            } else {
                current[node] = 0;
            }
        }
    }

    /** Only the nodes that have any. */
    List<OfNode> byNode() {
        return IntStream.range(0, nodes.size())
                .filter(node -> missing[node] > 0)
                .mapToObj(node -> new OfNode(nodes.get(node), missing[node], longest[node]))
                .toList();
    }

    /** A sentence for each node with gaps, and one on how they were scored. None if there are no gaps. */
    List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        for (OfNode gap : byNode()) {
            sentences.add(gap.node() + " has no sample in " + gap.missingRows() + " of " + Formats.count(rows, "row")
                    + "; its longest gap is " + Formats.count(gap.longest(), "row") + ".");
        }
        if (!sentences.isEmpty()) {
            sentences.add(SCORING);
        }
        return sentences;
    }
}
