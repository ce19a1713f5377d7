package io.evenkeel.internal.protocol.core;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Raft leadership follows the default job, so that it too is on a machine with room, and leaves a node that is closing
 * or whose disk has stalled. Under a short lease it keeps off the holder instead, whose death would otherwise need an
 * election that outlasts the lease. No lease depends on it.
 */
final class RaftLeaderPlacement {
    private static final int MAX_DOUBLINGS = 5;
    private static final int LEASES_TO_SETTLE = 4;

    private long token;
    private long tokenNanos;
    private int tries;
    private int awayTries;
    private long triedNanos;

    /** @param logIsIdle a transfer blocks the log, so it waits for the entries in hand */
    void step(Step step, boolean closing, boolean logIsIdle) {
        JobState job = step.view.defaultJob();
        if (token != job.getToken()) {
            token = job.getToken();
            tokenNanos = step.now;
            tries = 0;
        } else if (hasSettled(step, job)) {
            tries = 0;
        }
        boolean stalled = step.lag.holdsRaftUp(step.now);
        if (!step.raft.leading()) {
            awayTries = 0;
        } else if (stalled || (closing && logIsIdle)) {
            away(step, job, stalled);
        } else if (logIsIdle && !job.hasIntent() && hasBegun(job)) {
            step.view
                    .session(job.getSession())
                    .flatMap(session -> wanted(step, session))
                    .ifPresent(id -> transfer(step, id));
        }
    }

    /**
     * A successor logs its gap once it leads. An election before that can keep the news of its grant from it, which on
     * slow disks outlasts its patience.
     */
    private static boolean hasBegun(JobState job) {
        return job.getAnnotations() > 0 || job.getLastMove().getFrom().isEmpty();
    }

    /** A node that takes Raft leadership and soon loses it again is backed off like one that never took it. */
    private static boolean hasSettled(Step step, JobState job) {
        return step.route.leadsTo(job.getHolder()) != keepsOffHolder(step)
                && step.isPast(step.route.sinceNanos() + LEASES_TO_SETTLE * step.timing.silenceNanos());
    }

    private static boolean keepsOffHolder(Step step) {
        return step.view
                .session(step.view.defaultJob().getSession())
                .filter(holder -> holder.getLeaseMillis() < Timing.SHORTEST_SILENCE.toMillis())
                .isPresent();
    }

    private static Optional<String> wanted(Step step, SessionState holder) {
        Stream<String> choices;
        if (keepsOffHolder(step)) {
            choices = holder.getNode().equals(step.self.id()) ? step.view.ranking().stream() : Stream.empty();
        } else {
            boolean sound = holder.getSerial() > 0 && holder.getGraceMillis() == 0 && !holder.getDropped();
            choices = step.view.ranking().stream().filter(id -> sound && id.equals(holder.getNode()));
        }
        return choices.filter(id -> isFit(step, id)).findFirst();
    }

    /** While failover-timeout is being changed, a node's heartbeats may be too rare for this one's liking. */
    private static boolean isFit(Step step, String id) {
        return step.raft.live().contains(id)
                && !step.isReluctant(id)
                && step.view
                        .member(id)
                        .map(ClusterView.Member::profile)
                        .filter(profile -> step.timing.toleratesHeartbeatsOf(Timing.nanos(profile.getLeaseMillis())))
                        .isPresent();
    }

    private void transfer(Step step, String to) {
        // The first try lets the new holder's first entries through.
        long dueNanos = tries == 0
                ? tokenNanos + step.timing.retryNanos()
                : triedNanos + (step.timing.silenceNanos() << Math.min(tries, MAX_DOUBLINGS));
        step.wakeAt(dueNanos);
        if (step.isPast(dueNanos)) {
            tries++;
            triedNanos = step.now;
            step.actions.transferRaftLeadership(to);
        }
    }

    private void away(Step step, JobState job, boolean stalled) {
        long dueNanos = triedNanos + (step.timing.transferNanos() << Math.min(awayTries, MAX_DOUBLINGS));
        if (awayTries > 0 && !step.isPast(dueNanos)) {
            step.wakeAt(dueNanos);
            return;
        }
        Stream.of(
                        Stream.of(job.getHolder()).filter(id -> !keepsOffHolder(step)),
                        step.view.ranking().stream().sorted(Comparator.comparing(job.getHolder()::equals)),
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
