package io.evenkeel.internal.protocol.sim;

import java.util.random.RandomGenerator;

/** One process's monotonic clock, which starts anywhere and runs up to 1 % fast or slow. */
record Clock(long offsetNanos, long driftPpm) {
    private static final long MILLION = 1_000_000;
    private static final long MAX_DRIFT_PPM = 10_000;

    /** Favours the worst drifts, and clocks that change sign or wrap round within the given time. */
    static Clock random(RandomGenerator random, long now, long withinNanos) {
        long ppm = switch (random.nextInt(3)) {
            case 0 -> -MAX_DRIFT_PPM;
            case 1 -> MAX_DRIFT_PPM;
            default -> random.nextLong(-MAX_DRIFT_PPM, MAX_DRIFT_PPM);
        };
        long soon = now + random.nextLong(withinNanos);
        long offset = switch (random.nextInt(3)) {
            case 0 -> Long.MAX_VALUE - soon;
            case 1 -> -soon;
            default -> random.nextLong();
        };
        return new Clock(offset, ppm);
    }

    long readingAt(long trueNanos) {
        return offsetNanos + trueNanos + trueNanos * driftPpm / MILLION;
    }

    /** The first true time at which the clock shows that reading or a later one. */
    long trueTimeOf(long reading) {
        long nanos = (long) ((reading - offsetNanos) / (1 + (double) driftPpm / MILLION)) - 2;
        while (readingAt(nanos) - reading < 0) {
            nanos++;
        }
        return nanos;
    }
}
