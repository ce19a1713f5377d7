package io.evenkeel.internal.protocol;

import org.jspecify.annotations.Nullable;

/** A Raft leader without a majority steps down. Ratis looks only when idle, which cycles and renewals never let it be. */
final class MajorityWatch {
    private @Nullable Long lostNanos;

    void step(Step step) {
        if (!step.lacksMajority()) {
            lostNanos = null;
            return;
        }
        if (lostNanos == null) {
            lostNanos = step.now;
        }
        // While a lease runs, a follower that wakes can still commit its renewal, which an election would delay.
        boolean nothingToLose = !step.replica.isHeld() || step.reached(step.replica.expiryNanos());
        if (nothingToLose && step.reached(lostNanos + step.timing.transferNanos())) {
            lostNanos = null;
            step.actions.giveUpRaftLeadership();
        }
    }
}
