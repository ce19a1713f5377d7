package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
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
    public static HelloReply answer(
            HelloReply caller, NodeRecord record, MembershipConfig config, Observation seen, Notice notice) {
        return of(caller.getBrief() && caller.getCluster().equals(record.cluster()), record, config, seen, notice);
    }

    static HelloReply of(boolean brief, NodeRecord record, MembershipConfig config, Observation seen, Notice notice) {
        List<String> listing = config.listing();
        HelloReply.Builder hello = HelloReply.newBuilder()
                .setHasSessions(true)
                .setBrief(brief)
                .setPeer(record.peer())
                .setName(config.name())
                .addAllListed(listing)
                .setDiscovery(config.discovery())
                .setExpected(config.expected())
                .setListDigest(digest(config.discovers() ? List.of(config.discovery()) : listing))
                .setNeverFounds(!config.mayFound())
                .setCluster(record.cluster())
                .setAdmitted(record.admitted())
                .addAllPredecessors(record.predecessors())
                .setFoundedMillis(record.origin().foundedMillis())
                .setFoundingSize(record.origin().size())
                .setRecoveredMillis(record.origin().recoveredMillis())
                .setDefeat(record.defeat())
                .setToken(Math.max(seen.state().token(), record.lastToken()))
                .setClusterVersion(seen.state().version())
                .setTerm(seen.term())
                .setNotice(notice);
        if (!brief) {
            hello.addAllFounders(record.founders()).addAllSeats(Seats.packed(record.seats()));
        }
        Peer raftLeader = seen.raftLeader();
        if (raftLeader != null && !record.cluster().isEmpty() && !record.isDefeated()) {
            hello.setRaftLeader(raftLeader).addAllMembers(seen.raft().members());
        }
        if (hello.getMembersCount() > 0) {
            hello.addAllRemoved(seen.state().removed());
        }
        return hello.build();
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

    /** Tells one data directory from every other. */
    static String name(Peer peer) {
        return peer.getId() + "~" + peer.getIncarnation();
    }

    static String where(Peer peer) {
        return peer.getId().isEmpty() ? peer.getAddress() : peer.getId() + " at " + peer.getAddress();
    }
}
