package io.evenkeel.internal.protocol;

/** Spaces out the repeats of one proposal: sooner after a failure, and at once when there is a new Raft leader. */
public final class RetryTimer {
    private long route = -1;
    private long firedNanos;

    /** Says whether to propose now, and either way has the core woken when the next repeat is due. */
    public boolean fireIfDue(Step step, long intervalNanos) {
        if (!step.route.isOpen()) {
            return false;
        }
        long waitNanos = intervalNanos;
        if (step.route.isFailing()) {
            waitNanos = Math.min(intervalNanos, step.timing.retryNanos());
        } else if (step.lag.isStalled(step.now) && step.route.hasCommittedSince(firedNanos)) {
            // It is in the log. Only this node's replica does not show it.
            waitNanos = Math.max(intervalNanos, step.timing.roundNanos());
        }
        boolean due = route != step.route.changes() || step.isPast(firedNanos + waitNanos);
        if (due) {
            route = step.route.changes();
            firedNanos = step.now;
        }
        step.wakeAt(firedNanos + waitNanos);
        return due;
    }

    /** The next proposal is a new one, not a repeat. */
    public void reset() {
        route = -1;
    }
}
