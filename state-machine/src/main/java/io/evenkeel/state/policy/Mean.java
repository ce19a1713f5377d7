package io.evenkeel.state.policy;

/** A plain mean, summed in order. DoubleStream's compensated sum differs between JDKs in its last bits. */
final class Mean {
    private double sum;
    private int count;

    void add(double value) {
        sum += value;
        count++;
    }

    int count() {
        return count;
    }

    /** NaN if nothing was added. */
    double value() {
        return sum / count;
    }
}
