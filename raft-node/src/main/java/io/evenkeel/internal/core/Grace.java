package io.evenkeel.internal.core;

/**
 * How much longer than a lease each renewal of one turn asks for. The others wait only for the last that they saw,
 * while the holder may be counting on an earlier one, so grace shrinks no faster than time passes.
 */
final class Grace {
    private long untilNanos;

    Grace(long now) {
        this.untilNanos = now;
    }

    boolean isRunning(long now) {
        return untilNanos - now > 0;
    }

    /** For a renewal that is about to be sent. */
    long askMillis(long wantedNanos, long now) {
        long millis = Timing.millisUp(Math.max(wantedNanos, untilNanos - now));
        untilNanos = now + millis * 1_000_000;
        return millis;
    }
}
