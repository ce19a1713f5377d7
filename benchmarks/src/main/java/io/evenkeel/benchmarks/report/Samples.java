package io.evenkeel.benchmarks.report;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.DoubleStream;

/** Measurements of one thing. Every statistic of none is NaN, which a report shows as not measured. */
public final class Samples {
    public static final Samples NONE = of();

    private final double[] sorted;

    private Samples(DoubleStream values) {
        this.sorted = values.sorted().toArray();
    }

    public static Samples of(double... values) {
        return new Samples(Arrays.stream(values));
    }

    public static Samples of(Collection<Double> values) {
        return new Samples(values.stream().mapToDouble(Double::doubleValue));
    }

    public int count() {
        return sorted.length;
    }

    public double median() {
        return count() == 0 ? Double.NaN : (sorted[(count() - 1) / 2] + sorted[count() / 2]) / 2;
    }

    /** By nearest rank, so it is a value that was seen: of fewer than 20, the 95th is the largest. */
    public double percentile(int percent) {
        return count() == 0 ? Double.NaN : sorted[Math.max(0, (percent * count() + 99) / 100 - 1)];
    }

    public double max() {
        return percentile(100);
    }
}
