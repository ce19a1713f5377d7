package io.evenkeel.state.policy;

import java.util.Arrays;
import java.util.List;

/** The last few values of a series. Sums run from oldest to newest, so a restored window rounds as the original does. */
public final class SlidingWindow {
    private final double[] values;
    private int size;

    public SlidingWindow(int capacity, List<Double> oldestFirst) {
        values = new double[capacity];
        oldestFirst.forEach(this::add);
    }

    public void add(double value) {
        if (size == values.length) {
            System.arraycopy(values, 1, values, 0, --size);
        }
        values[size++] = value;
    }

    public void clear() {
        size = 0;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public double last() {
        return values[size - 1];
    }

    double mean() {
        double sum = 0;
        for (int i = 0; i < size; i++) {
            sum += values[i];
        }
        return sum / size;
    }

    public double median() {
        return medianOfLast(size);
    }

    double medianOfLast(long count) {
        double[] sorted = Arrays.copyOfRange(values, (int) Math.max(0, size - count), size);
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public List<Double> values() {
        return Arrays.stream(values, 0, size).boxed().toList();
    }
}
