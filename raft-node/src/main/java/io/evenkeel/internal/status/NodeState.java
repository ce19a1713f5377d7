package io.evenkeel.internal.status;

import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.policy.Verdict;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node's answers are made from, as one immutable value.
 *
 * @param leases this node's turns, by job; the same object until one begins or ends
 * @param ownToken of its last turn at the default job, which it may have been passed ahead of the log
 * @param sightings the holders that it has heard from, by session
 * @param contactNanos when it was last up to date and in touch with a majority
 * @param trouble what is known to be wrong with it
 * @param warning what is amiss, though it is healthy
 */
public record NodeState(
        String id,
        Timing timing,
        ClusterView view,
        Map<String, Lease> leases,
        long ownToken,
        Map<Long, Sighting> sightings,
        @Nullable Long contactNanos,
        @Nullable String trouble,
        @Nullable String warning) {

    /** For a node that is not taking part, and so knows of no lease. */
    public static NodeState idle(String id, Timing timing, ClusterView view, String why) {
        return new NodeState(id, timing, view, Map.of(), 0, Map.of(), null, why, null);
    }

    /** How long the job's known leader stays known without further news; 0 if there is none. */
    public long leaderKnownForNanos(JobState job, long now) {
        if (job.getHolder().equals(id)) {
            Lease lease = leases.get(job.getName());
            return lease != null && lease.token() == job.getToken() ? lease.remainingAt(now) : 0;
        }
        Sighting holder = sightings.get(job.getSession());
        return holder == null ? 0 : Math.max(0, holder.untilNanos() - now);
    }

    /** When the first holder that is known now will be known no longer, if that comes before {@code latestNanos}. */
    public long nextLapseNanos(long now, long latestNanos) {
        long next = latestNanos;
        for (Sighting holder : sightings.values()) {
            if (holder.untilNanos() - now > 0 && holder.untilNanos() - next < 0) {
                next = holder.untilNanos();
            }
        }
        return next;
    }

    /** A job that nobody offers or holds has no leader, and token 0. */
    public LeaderInfo leader(String name, long now) {
        JobState job = current(view.jobs().getOrDefault(name, JobState.getDefaultInstance()));
        LeaderInfo.Builder info = LeaderInfo.newBuilder().setNode(id).setToken(job.getToken());
        if (leaderKnownForNanos(job, now) > 0) {
            info.setLeader(job.getHolder());
            view.member(job.getHolder())
                    .ifPresent(holder ->
                            info.setAddress(holder.peer().getAddress()).setAppAddress(holder.appAddress()));
        }
        return info.build();
    }

    public boolean isInTouch(long now) {
        return contactNanos != null && now - contactNanos < timing.silenceNanos();
    }

    public Optional<String> problem(long now) {
        if (trouble != null || isInTouch(now)) {
            return Optional.ofNullable(trouble);
        }
        return Optional.of(
                contactNanos == null
                        ? "has not yet heard from a majority of the members"
                        : "has lost touch with the majority of the members, or its disk has stalled");
    }

    public ClusterStatus.Builder status(long now) {
        ClusterStatus.Builder status = view.status().toBuilder().setNode(id);
        problem(now).ifPresent(status::setProblem);
        if (warning != null) {
            status.addWarnings(id + ": " + warning);
        }
        if (isAheadOfLog()) {
            status.setLeader(id).setToken(ownToken);
        }
        long knownForNanos = leaderKnownForNanos(current(view.defaultJob()), now);
        if (knownForNanos > 0) {
            return status.setLeaseRemainingMillis(status.getLeader().equals(id) ? Timing.millisUp(knownForNanos) : 0);
        }
        MemberStatus unseated = view.unseatedHolder();
        for (int i = 0; i < status.getMembersCount(); i++) {
            if (unseated != null && status.getMembers(i).getId().equals(unseated.getId())) {
                status.setMembers(i, unseated);
            }
        }
        if (!isInTouch(now)) {
            status.clearRecommended();
        }
        if (!isInTouch(now) || (status.hasLeader() && !view.ranking().isEmpty())) {
            Verdict why = whyUnknown(status.getLeader(), now);
            status.setReason(why.reason()).setExplanation(why.explanation());
        }
        return status.clearLeader().clearGraceMillis();
    }

    /** The job as this node knows it to be. */
    JobState current(JobState logged) {
        return logged.getName().equals(Jobs.DEFAULT) && isAheadOfLog()
                ? logged.toBuilder().setHolder(id).setToken(ownToken).build()
                : logged;
    }

    /** Whether this node has been passed the default job, and its replica does not show that yet. */
    public boolean isAheadOfLog() {
        return ownToken > view.defaultJob().getToken();
    }

    /** Why this node names no leader for a job: it is out of touch, or has not heard from that holder. */
    Verdict whyUnknown(String holder, long now) {
        return isInTouch(now)
                ? Verdict.stay("failover", "The lease of " + holder + " is not being renewed.")
                : Verdict.stay(
                        view.members().isEmpty() ? "starting" : "no_majority",
                        "No leader is known to " + id + ": " + problem(now).orElse("") + ".");
    }
}
