package io.evenkeel.internal.status;

import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.Replica;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.policy.PolicySettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node's answers are made from, as one immutable value.
 *
 * @param lease this node's current or last turn
 * @param newsNanos when it last applied a fresh entry
 * @param trouble what is known to be wrong with it
 */
public record NodeState(
        String id,
        Timing timing,
        Replica replica,
        @Nullable Lease lease,
        @Nullable Long newsNanos,
        @Nullable String trouble) {

    /** How long the known leader stays known without further news; 0 if there is none. */
    public long leaderKnownForNanos(long now) {
        GrantState grant = replica.view().grant();
        if (!replica.isHeld()) {
            return 0;
        }
        if (grant.getHolder().equals(id)) {
            return lease != null && lease.token() == grant.getToken() ? lease.remainingAt(now) : 0;
        }
        return replica.stampIsNews() ? Math.max(0, replica.expiryNanos() - now) : 0;
    }

    public LeaderInfo leader(long now) {
        GrantState grant = replica.view().grant();
        LeaderInfo.Builder info = LeaderInfo.newBuilder().setNode(id).setToken(grant.getToken());
        if (leaderKnownForNanos(now) > 0) {
            info.setLeader(grant.getHolder());
            replica.view().member(grant.getHolder()).ifPresent(holder -> {
                Profile profile = holder.profile();
                info.setAddress(holder.peer().getAddress())
                        .setAppAddress(profile == null ? "" : profile.getAppAddress());
            });
        }
        return info.build();
    }

    public boolean isInTouch(long now) {
        long cycleNanos = replica.view().settings().get(PolicySettings.CYCLE).toNanos();
        long patienceNanos = replica.isHeld() && leaderKnownForNanos(now) == 0
                ? timing.leaseNanos()
                : Math.max(timing.leaseNanos(), 2 * cycleNanos);
        return newsNanos != null && now - newsNanos < patienceNanos;
    }

    public Optional<String> problem(long now) {
        if (trouble != null || isInTouch(now)) {
            return Optional.ofNullable(trouble);
        }
        return Optional.of(
                newsNanos == null
                        ? "has not yet heard from a majority of the members"
                        : "has lost touch with the majority of the members, or its disk has stalled");
    }

    public ClusterStatus.Builder status(long now) {
        ClusterStatus.Builder status = replica.view().status().toBuilder().setNode(id);
        problem(now).ifPresent(status::setProblem);
        long knownForNanos = leaderKnownForNanos(now);
        if (knownForNanos > 0) {
            if (status.getLeader().equals(id)) {
                status.setLeaseRemainingMillis((knownForNanos + 999_999) / 1_000_000);
            }
            return status;
        }
        status.getMembersBuilderList().stream()
                .filter(member -> member.getRole().equals("leader"))
                .forEach(this::unseat);
        if (!isInTouch(now)) {
            status.clearRecommended()
                    .setReason(status.getMembersCount() == 0 ? "starting" : "no_majority")
                    .setExplanation("No leader is known to " + id + ": " + status.getProblem() + ".");
        } else if (status.hasLeader() && !replica.view().ranking().isEmpty()) {
            status.setReason("failover")
                    .setExplanation("The lease of " + status.getLeader() + " is not being renewed.");
        }
        return status.clearLeader();
    }

    /** The log names a lapsed holder as leader until another is granted, and with nobody eligible that is for good. */
    private void unseat(MemberStatus.Builder holder) {
        String ineligible = replica.view()
                .member(holder.getId())
                .map(ClusterView.Member::profile)
                .map(Profile::getIneligible)
                .orElse("");
        if (ineligible.isEmpty()) {
            holder.setRole("follower");
        } else {
            holder.setRole("demoted").setWhy("not eligible: " + ineligible);
        }
    }
}
