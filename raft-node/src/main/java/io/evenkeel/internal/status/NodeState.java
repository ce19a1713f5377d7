package io.evenkeel.internal.status;

import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.session.Promises;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.ClusterView;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node's answers are made from, as one immutable value.
 *
 * @param lease this node's current or last turn at the default job
 * @param sightings the holders that it has heard from, by session
 * @param contactNanos when it was last up to date and in touch with a majority
 * @param trouble what is known to be wrong with it
 * @param warning what is amiss, though it is healthy
 */
public record NodeState(
        String id,
        Timing timing,
        ClusterView view,
        @Nullable Lease lease,
        Map<Long, Promises.Sighting> sightings,
        @Nullable Long contactNanos,
        @Nullable String trouble,
        @Nullable String warning) {

    /** For a node that is not taking part, and so knows of no lease. */
    public static NodeState idle(String id, Timing timing, ClusterView view, String why) {
        return new NodeState(id, timing, view, null, Map.of(), null, why, null);
    }

    /** How long the known leader stays known without further news; 0 if there is none. */
    public long leaderKnownForNanos(long now) {
        JobState job = view.defaultJob();
        if (job.getHolder().equals(id)) {
            return lease != null && lease.token() == job.getToken() ? lease.remainingAt(now) : 0;
        }
        Promises.Sighting holder = sightings.get(job.getSession());
        return holder == null ? 0 : Math.max(0, holder.untilNanos() - now);
    }

    public LeaderInfo leader(long now) {
        JobState job = view.defaultJob();
        LeaderInfo.Builder info = LeaderInfo.newBuilder().setNode(id).setToken(job.getToken());
        if (leaderKnownForNanos(now) > 0) {
            info.setLeader(job.getHolder());
            view.member(job.getHolder()).ifPresent(holder -> {
                Profile profile = holder.profile();
                info.setAddress(holder.peer().getAddress())
                        .setAppAddress(profile == null ? "" : profile.getAppAddress());
            });
        }
        return info.build();
    }

    public boolean isInTouch(long now) {
        return contactNanos != null && now - contactNanos < timing.leaseNanos();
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
        long knownForNanos = leaderKnownForNanos(now);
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
            status.clearRecommended()
                    .setReason(status.getMembersCount() == 0 ? "starting" : "no_majority")
                    .setExplanation("No leader is known to " + id + ": " + status.getProblem() + ".");
        } else if (status.hasLeader() && !view.ranking().isEmpty()) {
            status.setReason("failover")
                    .setExplanation("The lease of " + status.getLeader() + " is not being renewed.");
        }
        return status.clearLeader().clearGraceMillis();
    }
}
