package io.evenkeel.state.policy;

import io.evenkeel.state.replay.Replay;
import io.evenkeel.state.replay.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Made-up loads for nodes n1, n2 and so on, with Gaussian noise. n1 leads first. */
record Story(int rows, int nodes, double noise, Plot plot, IntToDoubleFunction leaderCost) {

    interface Plot {
        /** A node's own load, or NaN for a missing sample. Nodes count from 1. */
        double load(int row, int node);
    }

    static Story of(int rows, int nodes, Plot plot) {
        return new Story(rows, nodes, 2, plot, row -> 0);
    }

    /** Load that swings between n1 and the rest. */
    static double swing(int row, int node, int period) {
        return 45 + (node == 1 ? 25 : -25) * Math.sin(2 * Math.PI * row / period);
    }

    Story withNoise(double deviation) {
        return new Story(rows, nodes, deviation, plot, leaderCost);
    }

    Story leadingCosts(IntToDoubleFunction cost) {
        return new Story(rows, nodes, noise, plot, cost);
    }

    List<Transfer> transfers(long seed) {
        return transfers(seed, "steady");
    }

    List<Transfer> transfers(long seed, String policy) {
        Random random = new Random(seed);
        Replay replay = new Replay(
                IntStream.rangeClosed(1, nodes).mapToObj(node -> "n" + node).toList(),
                PolicySettings.defaults().with(Map.of("policy.name", policy)));
        List<Transfer> transfers = new ArrayList<>();
        double[] loads = new double[nodes];
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < nodes; i++) {
                loads[i] = Math.max(0, Math.min(100, plot.load(row, i + 1) + noise * random.nextGaussian()));
            }
            replay.row(loads, leaderCost.applyAsDouble(row)).ifPresent(transfers::add);
        }
        return transfers;
    }
}
