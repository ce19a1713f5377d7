package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What nodes say of themselves when they greet each other. */
public final class Hellos {
    private Hellos() {}

    public static HelloReply of(NodeRecord record, Setup setup, Observation seen) {
        HelloReply.Builder hello = HelloReply.newBuilder()
                .setPeer(record.peer())
                .setName(setup.name())
                .addAllListed(setup.listing())
                .setNeverFounds(!setup.mayFound())
                .setCluster(record.cluster())
                .addAllFounders(record.founders())
                .addAllPredecessors(record.predecessors())
                .setFoundedMillis(record.origin().foundedMillis())
                .setRecoveredMillis(record.origin().recoveredMillis())
                .addAllSeats(record.seats())
                .setDefeat(record.defeat())
                .setToken(Math.max(seen.token(), record.lastToken()))
                .setClusterVersion(seen.version())
                .setTerm(seen.term());
        Peer raftLeader = seen.raftLeader();
        if (raftLeader != null && !record.isDefeated()) {
            hello.setRaftLeader(raftLeader).addAllMembers(seen.raft().members());
        }
        return hello.build();
    }

    static boolean isEmpty(HelloReply hello) {
        return hello.getCluster().isEmpty();
    }

    static boolean isDefeated(HelloReply hello) {
        return hello.getDefeat() != Defeat.UNDEFEATED;
    }

    static List<String> listedIds(HelloReply hello) {
        return hello.getListedList().stream()
                .map(member -> member.split("=", 2)[0])
                .toList();
    }

    /** The Raft leader of the latest term that any of them knows. */
    static Optional<Peer> raftLeaderIn(List<HelloReply> hellos) {
        return hellos.stream()
                .filter(HelloReply::hasRaftLeader)
                .max(Comparator.comparingLong(HelloReply::getTerm))
                .map(HelloReply::getRaftLeader);
    }

    static String where(Peer peer) {
        return peer.getId() + " at " + peer.getAddress();
    }
}
