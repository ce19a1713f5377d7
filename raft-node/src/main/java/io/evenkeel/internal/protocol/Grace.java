package io.evenkeel.internal.protocol;

/**
 * How much longer than a lease each renewal of one turn asks for. A holder that is about to be paused, or is short of
 * CPU, should hand over in good order rather than lapse.
 */
final class Grace {
    private static final int SLOW_SHARE_OF_LEASE = 12;

    /** A hand-over takes a slow node several round trips between two renewals. */
    private static final int ROUND_TRIPS = 8;

    private long untilNanos;
    private boolean asked;
    private long acceptedNanos;
    private long lastTookNanos;
    private long slownessNanos;

    Grace(long now) {
        this.untilNanos = now;
        this.acceptedNanos = now;
    }

    /** It takes two slow renewals, one sent after the other came back, since any hiccup delays all that are under way. */
    void renewalTook(long nanos, long now) {
        if (now - nanos - acceptedNanos >= 0) {
            slownessNanos = Math.min(nanos, lastTookNanos);
            lastTookNanos = nanos;
            acceptedNanos = now;
        }
    }

    boolean isOverdue(Step step) {
        return !asked && wantedNanos(step) > 0;
    }

    /**
     * For a renewal that is about to be sent. The others wait only for the last that they saw, while the holder may be
     * counting on an earlier one, so grace shrinks no faster than time passes.
     */
    long askMillis(Step step) {
        long millis = Timing.millisUp(Math.max(wantedNanos(step), untilNanos - step.now));
        untilNanos = step.now + millis * 1_000_000;
        asked = millis > 0;
        return millis;
    }

    private long wantedNanos(Step step) {
        long leaseNanos = step.timing.leaseNanos();
        long forSlowness = slownessNanos < leaseNanos / SLOW_SHARE_OF_LEASE
                ? 0
                : Math.min(leaseNanos, ROUND_TRIPS * slownessNanos);
        return Math.min(step.timing.maxGraceNanos(), Math.max(forSlowness, step.expectedPauseNanos));
    }
}
