package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.PeerReply;
import org.jspecify.annotations.Nullable;

/**
 * Notices that this node's replica stands still while the others' go on, as when its own disk has stalled. When all
 * disks stall alike, nobody is ahead, and nobody lags.
 */
public final class ReplicaLag {
    public static final String CAUSE =
            "the others have written entries that it has not; check its disk and its network";

    private static final int LEASES_TO_RECOVER = 30;

    private final Timing timing;
    private long othersIndex;
    private long awaitedIndex;
    private @Nullable Long sinceNanos;
    private @Nullable Long overtakenNanos;
    private @Nullable Long suspectUntilNanos;

    public ReplicaLag(Timing timing) {
        this.timing = timing;
    }

    public void hear(PeerReply reply) {
        othersIndex = Math.max(othersIndex, reply.getAppliedIndex());
    }

    public void step(Step step) {
        long index = step.view.index();
        // Raft and the view are read a moment apart, so a write that is merely under way can look like a lag.
        boolean hasWritten = step.raft.leading() && !step.raft.ownDiskLags() && othersIndex <= index;
        if (index >= awaitedIndex || hasWritten) {
            sinceNanos = null;
            overtakenNanos = null;
        }
        if (sinceNanos == null && (othersIndex > index || step.raft.ownDiskLags())) {
            sinceNanos = step.now;
            awaitedIndex = Math.max(othersIndex, index + 1);
        }
        if (sinceNanos != null) {
            step.wakeAt(sinceNanos + timing.stallNanos() / 2);
            step.wakeAt(sinceNanos + timing.stallNanos());
            if (overtakenNanos == null && step.route.hasCommittedSince(sinceNanos + timing.stallNanos())) {
                overtakenNanos = step.now;
            }
        }
        if (isStalled(step.now)) {
            suspectUntilNanos = step.now + LEASES_TO_RECOVER * timing.leaseNanos();
        } else if (suspectUntilNanos != null && step.isPast(suspectUntilNanos)) {
            suspectUntilNanos = null;
        }
    }

    /** Nothing is committed without the Raft leader's disk, so that role is given up first. */
    public boolean holdsRaftUp(long now) {
        return sinceNanos != null && now - sinceNanos >= timing.stallNanos() / 2;
    }

    public boolean isStalled(long now) {
        return sinceNanos != null && now - sinceNanos >= timing.stallNanos();
    }

    /** Giving jobs up is of use only if the log works without this node, and not just as a common stall ends. */
    public boolean isLeftBehind(long now) {
        return overtakenNanos != null && now - overtakenNanos >= timing.stallNanos() / 4;
    }

    /** A stall that has passed is reason to rank last for a while, but not to disturb an application. */
    public boolean isSuspect() {
        return suspectUntilNanos != null;
    }
}
