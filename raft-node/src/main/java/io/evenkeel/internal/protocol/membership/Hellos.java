package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What nodes say of themselves when they greet each other. */
public final class Hellos {
    private Hellos() {}

    /** In brief to a fellow that has asked in brief. */
    public static HelloReply answer(HelloReply caller, NodeRecord record, Setup setup, Observation seen) {
        return caller.getBrief() && caller.getCluster().equals(record.cluster())
                ? brief(record, setup, seen)
                : of(record, setup, seen);
    }

    static HelloReply of(NodeRecord record, Setup setup, Observation seen) {
        return common(record, setup, seen)
                .addAllFounders(record.founders())
                .addAllSeats(Seats.packed(record.seats()))
                .build();
    }

    static HelloReply brief(NodeRecord record, Setup setup, Observation seen) {
        return common(record, setup, seen)
                .setBrief(true)
                .addAllSeats(Seats.packed(Seats.forgotten(record.seats())))
                .build();
    }

    private static HelloReply.Builder common(NodeRecord record, Setup setup, Observation seen) {
        List<String> listing = setup.listing();
        HelloReply.Builder hello = HelloReply.newBuilder()
                .setPeer(record.peer())
                .setName(setup.name())
                .addAllListed(listing)
                .setListDigest(digest(listing))
                .setNeverFounds(!setup.mayFound())
                .setCluster(record.cluster())
                .addAllPredecessors(record.predecessors())
                .setFoundedMillis(record.origin().foundedMillis())
                .setRecoveredMillis(record.origin().recoveredMillis())
                .setDefeat(record.defeat())
                .setToken(Math.max(seen.token(), record.lastToken()))
                .setClusterVersion(seen.version())
                .setTerm(seen.term());
        Peer raftLeader = seen.raftLeader();
        if (raftLeader != null && !record.isDefeated()) {
            hello.setRaftLeader(raftLeader).addAllMembers(seen.raft().members());
        }
        return hello;
    }

    static String digest(List<String> words) {
        return UUID.nameUUIDFromBytes(String.join(",", words).getBytes(StandardCharsets.UTF_8))
                .toString();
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
