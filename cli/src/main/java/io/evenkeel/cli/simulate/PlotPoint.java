package io.evenkeel.cli.simulate;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Consecutive rows, summed up for a plot: mean loads, and every node that led in any of them. */
final class PlotPoint {
    private final String time;
    private final int nodes;

    // Each node's own load, then what the leader bore under each policy.
    private final double[] sums;
    private final long[] counts;

    // One bit for each node, for each policy.
    private final int[] leaders;

    PlotPoint(String time, int nodes, int policies) {
        this.time = time;
        this.nodes = nodes;
        sums = new double[nodes + policies];
        counts = new long[nodes + policies];
        leaders = new int[policies];
    }

    void add(double[] loads, double leaderCost, int[] leading) {
        for (int node = 0; node < nodes; node++) {
            count(node, loads[node]);
        }
        for (int policy = 0; policy < leaders.length; policy++) {
            count(nodes + policy, Math.min(100, loads[leading[policy]] + leaderCost));
            leaders[policy] |= 1 << leading[policy];
        }
    }

    void absorb(PlotPoint next) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += next.sums[i];
            counts[i] += next.counts[i];
        }
        for (int policy = 0; policy < leaders.length; policy++) {
            leaders[policy] |= next.leaders[policy];
        }
    }

    String time() {
        return time;
    }

    /** To a tenth, or null if every sample was missing. */
    @Nullable
    Double load(int node) {
        return counts[node] == 0 ? null : Math.round(10 * sums[node] / counts[node]) / 10.0;
    }

    @Nullable
    Double leaderLoad(int policy) {
        return load(nodes + policy);
    }

    List<Integer> leaders(int policy) {
        return IntStream.range(0, nodes)
                .filter(node -> (leaders[policy] >> node & 1) == 1)
                .boxed()
                .toList();
    }

    private void count(int series, double load) {
        if (!Double.isNaN(load)) {
            sums[series] += load;
            counts[series]++;
        }
    }
}
