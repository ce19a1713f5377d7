package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.util.function.Supplier;

/** Finds out that this node is no longer a member: it was removed or replaced, or left out of a recovery. */
final class RemovalDetector {
    private static final String WAY_BACK = "; to join again, move its data directory aside and start it";

    private final Supplier<NodeRecord> record;
    private final RaftMember raft;
    private final PeerProbe probe;

    RemovalDetector(Supplier<NodeRecord> record, RaftMember raft, PeerProbe probe) {
        this.record = record;
        this.raft = raft;
        this.probe = probe;
    }

    /** Asks so many other nodes, and throws if one of them knows that this node is out. */
    void check(int peers) throws InterruptedException {
        Peer self = record.get().peer();
        for (HelloReply answer : probe.askForMembers(peers)) {
            requireNotRecovered(answer);
            // A Raft leader that was deposed before this node joined would not list it either.
            boolean knowsBetter = probe.isOurs(answer) && answer.getTerm() >= raft.term();
            if (knowsBetter
                    && answer.getMembersCount() > 0
                    && answer.getMembersList().stream().noneMatch(member -> PeerNames.same(member, self))) {
                throw removed();
            }
        }
    }

    void requireNotRecovered(HelloReply answer) {
        if (answer.getPredecessorsList().contains(record.get().cluster())) {
            throw new EvenkeelException("the cluster has been recovered without " + id() + WAY_BACK);
        }
    }

    EvenkeelException removed() {
        if (!record.get().admitted()) {
            return new EvenkeelException("the Raft leader changed while " + id() + " was joining; start it again");
        }
        return new EvenkeelException(id() + " was removed from the cluster, or replaced" + WAY_BACK);
    }

    private String id() {
        return record.get().peer().getId();
    }
}
