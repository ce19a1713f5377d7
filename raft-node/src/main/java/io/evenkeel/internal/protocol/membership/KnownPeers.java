package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The addresses at which a node looks for its cluster, and what their last answers say. */
final class KnownPeers {
    private final MembershipConfig config;
    private final HelloCalls calls;
    private final Discovery discovery;
    /** The last node of its cluster to call that knew a Raft leader. All that a dropped node knew may have gone. */
    private @Nullable Peer lastCaller;

    KnownPeers(MembershipConfig config, HelloCalls calls, Discovery discovery) {
        this.config = config;
        this.calls = calls;
        this.discovery = discovery;
    }

    void calledBy(HelloReply fellow) {
        if (fellow.hasRaftLeader()) {
            lastCaller = fellow.getPeer();
        }
    }

    /** At the listed addresses and the known ones, since either may be out of date. */
    List<Peer> all(NodeRecord record, Observation seen) {
        List<Peer> known = Stream.of(
                        config.listed().stream(),
                        seen.members().stream(),
                        Stream.ofNullable(lastCaller),
                        record.seats().stream().map(Seats::peerOf))
                .flatMap(peers -> peers)
                .toList();
        return Stream.concat(known.stream(), discovery.besides(known).stream()).toList();
    }

    /** For the Raft leader. Those too that its last notice may not have reached, or that said goodbye and may be back. */
    Stream<Peer> missing(NodeRecord record, Observation seen, Notice notice) {
        Stream<Seat> absent = record.seats().stream()
                .filter(seat -> seat.getFormer()
                        || !seen.raft().live().contains(seat.getId())
                        || calls.foundOtherThan(record.cluster(), Seats.peerOf(seat))
                        || notice.getAbsenteesList().stream()
                                .anyMatch(absentee -> absentee.getPeer().getId().equals(seat.getId())));
        return Stream.concat(absent.map(Seats::peerOf), discovery.besides(seen.members()).stream());
    }

    /** The Raft leader of the latest term that any of them in that cluster has named. */
    Optional<Peer> raftLeaderOf(String cluster, List<Peer> peers) {
        return Hellos.raftLeaderIn(calls.answersFrom(peers).stream()
                .filter(answer -> answer.getCluster().equals(cluster))
                .toList());
    }

    /** Silence proves nothing, unless DNS too has stopped listing the address. */
    boolean isNoMemberOf(String cluster, Peer peer) {
        boolean isUnlisted =
                !discovery.addresses().isEmpty() && !discovery.addresses().contains(peer.getAddress());
        return calls.isSelf(peer)
                || calls.answerFrom(peer)
                        .map(answer -> !answer.getCluster().equals(cluster) || !answer.getAdmitted())
                        .orElse(isUnlisted && calls.failureAt(peer).isPresent());
    }
}
