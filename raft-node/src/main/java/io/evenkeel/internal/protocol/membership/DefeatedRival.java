package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.List;

/** A second cluster that has lost to this one. All of its nodes must hear so, and tokens here must pass its own. */
final class DefeatedRival {
    /** How long after last hearing from it its nodes are called. */
    private static final long PURSUIT_NANOS = 120 * Membership.BEAT_NANOS;
    /** Room for the grants that it makes before all of its nodes have heard. */
    private static final long TOKEN_MARGIN = 1_000;

    private final HelloCalls calls;
    private final MembershipActions actions;
    private String cluster = "";
    private List<Peer> members = List.of();
    private long token = -1;
    private long heardNanos;

    DefeatedRival(HelloCalls calls, MembershipActions actions) {
        this.calls = calls;
        this.actions = actions;
    }

    void heard(HelloReply rival, long now) {
        if (!cluster.equals(rival.getCluster())) {
            actions.warn(Hellos.where(rival.getPeer()) + " is in a second cluster, which must stop");
        }
        cluster = rival.getCluster();
        token = Math.max(token, Math.min(rival.getToken(), Limits.MAX_MIN_TOKEN - TOKEN_MARGIN));
        if (!Hellos.isDefeated(rival)) {
            members = Seats.current(rival.getSeatsList());
            heardNanos = now;
        }
    }

    boolean isKnown() {
        return !cluster.isEmpty();
    }

    void step(Observation seen, long now) {
        if (now - heardNanos < PURSUIT_NANOS) {
            members.forEach(member -> calls.every(2 * Membership.BEAT_NANOS, member, now));
        }
        if (seen.inTouch() && seen.state().token() <= token) {
            actions.raiseTokens(token + TOKEN_MARGIN);
        }
    }
}
