package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.CapacityState;
import java.util.Arrays;

/** One node's load over a span of time, in a fixed number of slices, so that a long span takes no more room. */
final class SlicedWindow {
    static final int SLICES = 30;

    private final double[] sums = new double[SLICES];
    private final int[] counts = new int[SLICES];
    private long ageMillis;

    SlicedWindow(CapacityState.Node saved) {
        ageMillis = saved.getAgeMillis();
        for (int i = 0; i < Math.min(SLICES, Math.min(saved.getSumsCount(), saved.getCountsCount())); i++) {
            sums[i] = saved.getSums(i);
            counts[i] = saved.getCounts(i);
        }
    }

    /** Empties the slices that time has come round to again. */
    void advance(long fromSlice, long toSlice, long elapsedMillis) {
        ageMillis += elapsedMillis;
        for (long slice = Math.max(fromSlice, toSlice - SLICES) + 1; slice <= toSlice; slice++) {
            sums[Math.floorMod(slice, SLICES)] = 0;
            counts[Math.floorMod(slice, SLICES)] = 0;
        }
    }

    void add(long slice, double load) {
        sums[Math.floorMod(slice, SLICES)] += load;
        counts[Math.floorMod(slice, SLICES)]++;
    }

    long ageMillis() {
        return ageMillis;
    }

    /** NaN if the span holds no sample. */
    double mean() {
        double sum = 0;
        long count = 0;
        for (int i = 0; i < SLICES; i++) {
            sum += sums[i];
            count += counts[i];
        }
        return count == 0 ? Double.NaN : sum / count;
    }

    CapacityState.Node save() {
        CapacityState.Node.Builder saved = CapacityState.Node.newBuilder().setAgeMillis(ageMillis);
        Arrays.stream(sums).forEach(saved::addSums);
        Arrays.stream(counts).forEach(saved::addCounts);
        return saved.build();
    }
}
