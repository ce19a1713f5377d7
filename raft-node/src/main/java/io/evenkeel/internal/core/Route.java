package io.evenkeel.internal.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way to the log: who the Raft leader is, since when, and whether the last proposal got through. */
final class Route {
    private @Nullable String leader;
    private long changes;
    private long sinceNanos;
    private boolean failing;
    private @Nullable Long strandedSinceNanos;

    void observe(Step step) {
        RaftView raft = step.raft;
        boolean unready = step.self.id().equals(raft.leader()) && !raft.leading();
        String usable = isStranded(step) || unready ? null : raft.leader();
        if (!Objects.equals(usable, leader)) {
            leader = usable;
            changes++;
            sinceNanos = step.now;
            failing = false;
        }
    }

    /** Ratis steps down for want of a majority only when it is idle, so it is given nothing more to write. */
    private boolean isStranded(Step step) {
        if (!step.lacksMajority()) {
            strandedSinceNanos = null;
            return false;
        }
        if (strandedSinceNanos == null) {
            strandedSinceNanos = step.now;
        }
        return step.reached(strandedSinceNanos + step.timing.leaseNanos());
    }

    void proposalEnded(boolean committed) {
        failing = !committed;
    }

    boolean isOpen() {
        return leader != null;
    }

    boolean leadsTo(String id) {
        return id.equals(leader);
    }

    boolean isFailing() {
        return failing;
    }

    long changes() {
        return changes;
    }

    long sinceNanos() {
        return sinceNanos;
    }
}
