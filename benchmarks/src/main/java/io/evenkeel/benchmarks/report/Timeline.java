package io.evenkeel.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A job's latencies, by the second in which each run was due. Second zero is when the trouble began. */
public final class Timeline {
    private final TreeMap<Integer, List<Double>> millisBySecond = new TreeMap<>();

    public void add(double second, double millis) {
        millisBySecond
                .computeIfAbsent((int) Math.floor(second), unused -> new ArrayList<>())
                .add(millis);
    }

    public Samples between(int fromSecond, int untilSecond) {
        return Samples.of(millisBySecond.subMap(fromSecond, untilSecond).values().stream()
                .flatMap(List::stream)
                .toList());
    }

    public NavigableMap<Integer, Double> medians() {
        TreeMap<Integer, Double> medians = new TreeMap<>();
        millisBySecond.forEach(
                (second, millis) -> medians.put(second, Samples.of(millis).median()));
        return medians;
    }

    /**
     * The second from which every second's median is within the limit, up to the end; infinite if the last is not. A
     * second in which the job never ran is not within it.
     */
    public double recovery(double limitMillis, int endSecond) {
        int from = endSecond;
        while (from > 0 && between(from - 1, from).median() <= limitMillis) {
            from--;
        }
        return from == endSecond ? Double.POSITIVE_INFINITY : from;
    }
}
