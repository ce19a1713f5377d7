package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;
import java.time.Duration;
import java.util.Optional;

/** A stopping member's last wait. It goes on voting until the Raft leader has made any change that its going needs. */
final class GracefulStop {
    private static final long LONGEST_NANOS = Duration.ofSeconds(10).toNanos();

    private final Wish wish;
    private final long patienceNanos;
    private final long beganNanos;
    private long ledNanos;
    private boolean hasBegun;

    GracefulStop(Wish wish, MembershipConfig config, long now) {
        this.wish = wish;
        this.patienceNanos = Math.min(LONGEST_NANOS, Math.max(2 * config.leaseNanos(), 8 * Membership.BEAT_NANOS));
        this.beganNanos = now;
        this.ledNanos = now;
    }

    Wish wish() {
        return wish;
    }

    /**
     * What came of it, once it is over.
     *
     * @param own this node's hello, which is the Raft leader's word if it is that
     */
    Optional<String> step(HelloReply own, Observation seen, HelloCalls calls, int floor, long now) {
        if (!hasBegun && wish == Wish.STOP && seen.members().size() <= floor) {
            return Optional.of("stays, and the cluster has nobody to spare");
        }
        hasBegun = true;
        Peer leader = seen.raftLeader();
        HelloReply word = own;
        if (leader != null && !seen.raft().leading()) {
            calls.every(Membership.BEAT_NANOS / 2, leader, now);
            word = calls.answerFrom(leader)
                    .filter(answer -> calls.hasNewsSince(beganNanos, leader)
                            && answer.getCluster().equals(own.getCluster()))
                    .orElse(own);
        }
        if (leader != null) {
            ledNanos = now;
        }
        if (word.getMembersCount() > 0 && !Peers.includes(word.getMembersList(), own.getPeer())) {
            return Optional.of("has left the cluster");
        }
        boolean isHeard = word.getNotice().getAbsenteesList().stream()
                .anyMatch(absentee -> Peers.same(absentee.getPeer(), own.getPeer()));
        if (word.getMembersCount() > 0 && isHeard && !word.getNotice().getChanging()) {
            return Optional.of("stays listed until another node takes its place, since the cluster keeps "
                    + (word.getMembersCount() <= floor ? floor + " members" : "its majority"));
        }
        return Optional.of("stays listed for now, since no Raft leader has let it go")
                .filter(why -> now - beganNanos >= patienceNanos || now - ledNanos >= patienceNanos / 4);
    }
}
