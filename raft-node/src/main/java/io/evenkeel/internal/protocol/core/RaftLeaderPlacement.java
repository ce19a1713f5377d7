package io.evenkeel.internal.protocol.core;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Raft leadership follows the default job, so that it too is on a machine with room, and leaves a node that is closing
 * or whose disk has stalled. No lease depends on it.
 */
final class RaftLeaderPlacement {
    private static final int MAX_DOUBLINGS = 5;
    private static final int LEASES_TO_SETTLE = 4;

    private long token;
    private long tokenNanos;
    private int holderTries;
    private int awayTries;
    private long triedNanos;

    /** @param logIsIdle a transfer blocks the log, so it waits for the entries in hand */
    void step(Step step, boolean closing, boolean logIsIdle) {
        JobState job = step.view.defaultJob();
        if (token != job.getToken()) {
            token = job.getToken();
            tokenNanos = step.now;
            holderTries = 0;
        } else if (holderHasSettled(step, job)) {
            holderTries = 0;
        }
        boolean stalled = step.lag.holdsRaftUp(step.now);
        if (!step.raft.leading()) {
            awayTries = 0;
        } else if (stalled || (closing && logIsIdle)) {
            away(step, job, stalled);
        } else if (logIsIdle && !job.hasIntent() && hasBegun(job)) {
            step.view.session(job.getSession()).ifPresent(session -> toHolder(step, session));
        }
    }

    /**
     * A successor logs its gap once it leads. An election before that can keep the news of its grant from it, which on
     * slow disks outlasts its patience.
     */
    private static boolean hasBegun(JobState job) {
        return job.getAnnotations() > 0 || job.getLastMove().getFrom().isEmpty();
    }

    /** A holder that takes Raft leadership and soon loses it again is backed off like one that never took it. */
    private static boolean holderHasSettled(Step step, JobState job) {
        return step.route.leadsTo(job.getHolder())
                && step.isPast(step.route.sinceNanos() + LEASES_TO_SETTLE * step.timing.leaseNanos());
    }

    private void toHolder(Step step, SessionState session) {
        String holder = session.getNode();
        boolean fit = step.raft.live().contains(holder)
                && session.getSerial() > 0
                && session.getGraceMillis() == 0
                && !session.getDropped()
                && step.view.ranking().contains(holder)
                && !step.isReluctant(holder)
                // While failover-timeout is being changed, its heartbeats may be too rare for this node's liking.
                && step.timing.toleratesHeartbeatsOf(Timing.nanos(session.getLeaseMillis()));
        if (!fit) {
            return;
        }
        // The first try lets the new holder's first entries through.
        long dueNanos = holderTries == 0
                ? tokenNanos + step.timing.retryNanos()
                : triedNanos + (step.timing.leaseNanos() << Math.min(holderTries, MAX_DOUBLINGS));
        step.wakeAt(dueNanos);
        if (step.isPast(dueNanos)) {
            holderTries++;
            triedNanos = step.now;
            step.actions.transferRaftLeadership(holder);
        }
    }

    private void away(Step step, JobState job, boolean stalled) {
        long dueNanos = triedNanos + (step.timing.transferNanos() << Math.min(awayTries, MAX_DOUBLINGS));
        if (awayTries > 0 && !step.isPast(dueNanos)) {
            step.wakeAt(dueNanos);
            return;
        }
        Stream.of(
                        Stream.of(job.getHolder()),
                        step.view.ranking().stream(),
                        step.raft.live().stream().sorted())
                .flatMap(Function.identity())
                .filter(id -> step.raft.live().contains(id) && !step.isReluctant(id))
                .findFirst()
                .ifPresent(id -> {
                    triedNanos = step.now;
                    if (stalled && awayTries++ % 2 == 1) {
                        step.actions.giveUpRaftLeadership();
                    } else {
                        awayTries = Math.max(awayTries, 1);
                        step.actions.transferRaftLeadership(id);
                    }
                });
    }
}
