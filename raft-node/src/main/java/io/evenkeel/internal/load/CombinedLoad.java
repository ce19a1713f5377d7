package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import java.util.Arrays;
import java.util.List;

/** Several signals as one load. If any is unknown so is the load, since the rest alone would understate it. */
final class CombinedLoad {
    record Weighted(Signal signal, double weight) {}

    private CombinedLoad() {}

    static LoadSource bottleneck(List<Signal> signals) {
        return () -> Arrays.stream(readAll(signals)).max().orElseThrow();
    }

    static LoadSource mean(List<Weighted> parts) {
        List<Signal> signals = parts.stream().map(Weighted::signal).toList();
        double total = parts.stream().mapToDouble(Weighted::weight).sum();
        return () -> {
            double[] loads = readAll(signals);
            double sum = 0;
            for (int i = 0; i < loads.length; i++) {
                sum += loads[i] * parts.get(i).weight();
            }
            return Math.min(100, sum / total);
        };
    }

    // Every signal is read even after one has failed, so that those that compare two readings keep their first.
    private static double[] readAll(List<Signal> signals) throws UnknownLoad {
        double[] loads = new double[signals.size()];
        UnknownLoad first = null;
        for (int i = 0; i < loads.length; i++) {
            try {
                loads[i] = signals.get(i).load();
            } catch (UnknownLoad e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
        return loads;
    }
}
