package io.evenkeel.internal.http;

/** Holds work to a tenth of the time, after a burst that ordinary use never exhausts. */
final class TimeBudget {
    private static final int SHARE = 10;
    private static final long BURST_NANOS = 250_000_000;

    /** A job that only seemed long, because the process was paused or starved, must not hold up the next for long. */
    private static final long LONGEST_REST_NANOS = 200_000_000;

    /** When the work so far will have been paid for. A time in the past is credit. */
    private long paidAtNanos;

    TimeBudget(long nowNanos) {
        paidAtNanos = nowNanos - BURST_NANOS * SHARE;
    }

    void worked(long startNanos, long endNanos) {
        long owedNanos = Math.max(paidAtNanos - startNanos, -BURST_NANOS * SHARE);
        long elapsedNanos = endNanos - startNanos;
        paidAtNanos = endNanos + Math.min(owedNanos + elapsedNanos * (SHARE - 1), LONGEST_REST_NANOS);
    }

    long restNanos(long nowNanos) {
        return Math.max(0, paidAtNanos - nowNanos);
    }
}
