package io.evenkeel.internal.protocol;

/** When the current grant may be claimed by another: once it is released, or its lease has certainly run out. */
final class LeaseExpiry {
    private long stamp = -1;
    private boolean held;
    private long sinceNanos;
    private long opensNanos;

    void observe(Step step) {
        if (stamp != step.grant.getStamp() || held != step.replica.isHeld()) {
            stamp = step.grant.getStamp();
            held = step.replica.isHeld();
            sinceNanos = held ? step.replica.stampNanos() : step.now;
        }
        opensNanos = held ? step.replica.expiryNanos() : sinceNanos;
    }

    long opensNanos() {
        return opensNanos;
    }

    /** When this node last heard from the holder, by a renewal or a release. */
    long sinceNanos() {
        return sinceNanos;
    }
}
