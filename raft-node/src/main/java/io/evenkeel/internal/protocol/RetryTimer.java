package io.evenkeel.internal.protocol;

/** Spaces out the repeats of one proposal: sooner after a failure, and at once when there is a new Raft leader. */
final class RetryTimer {
    private long route = -1;
    private long lastNanos;

    /** Whether to propose now. A yes counts as having done so. */
    boolean allows(Step step, long intervalNanos) {
        if (!step.route.isOpen()) {
            return false;
        }
        long waitNanos = step.route.isFailing() ? Math.min(intervalNanos, step.timing.retryNanos()) : intervalNanos;
        if (route == step.route.changes() && !step.reached(lastNanos + waitNanos)) {
            return false;
        }
        restart(step);
        // Asks for a step when the next repeat is due.
        step.reached(lastNanos + intervalNanos);
        return true;
    }

    void restart(Step step) {
        route = step.route.changes();
        lastNanos = step.now;
    }

    void hurry() {
        route = -1;
    }
}
