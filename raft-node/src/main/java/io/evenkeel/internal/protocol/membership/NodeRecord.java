package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a node must remember about itself and its cluster, beside the log.
 *
 * @param peer with the address at which it last ran
 * @param cluster empty until it has founded or joined one
 * @param founders Raft's first configuration; empty on a node that joined later. With no cluster yet, its pledge.
 * @param admitted whether it has ever been a member
 * @param lastToken the largest that it knew of when its cluster was defeated
 * @param abandoned the clusters whose logs it has thrown away, and which this incarnation must never enter again
 */
public record NodeRecord(
        Peer peer,
        String cluster,
        List<Peer> founders,
        boolean admitted,
        ClusterOrigin origin,
        List<Seat> seats,
        Defeat defeat,
        long lastToken,
        List<String> abandoned) {

    public static NodeRecord fresh(String id, String address) {
        String incarnation = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        return empty(
                Peer.newBuilder()
                        .setId(id)
                        .setIncarnation(incarnation)
                        .setAddress(address)
                        .build(),
                List.of());
    }

    static NodeRecord empty(Peer peer, List<String> abandoned) {
        return new NodeRecord(
                peer, "", List.of(), false, ClusterOrigin.founded(0, 0), List.of(), Defeat.UNDEFEATED, 0, abandoned);
    }

    public List<String> predecessors() {
        return origin.predecessors();
    }

    public boolean isDefeated() {
        return defeat != Defeat.UNDEFEATED;
    }

    /** Whether it has given up on a cluster and found no other. Its next process is then a new incarnation. */
    public boolean isStartingOver() {
        return cluster.isEmpty() && !abandoned.isEmpty();
    }

    public NodeRecord at(String address) {
        Peer moved = peer.toBuilder().setAddress(address).build();
        return new NodeRecord(moved, cluster, founders, admitted, origin, seats, defeat, lastToken, abandoned);
    }

    public NodeRecord in(String newCluster, List<Peer> itsFounders, ClusterOrigin itsOrigin) {
        return new NodeRecord(
                peer, newCluster, itsFounders, !itsFounders.isEmpty(), itsOrigin, seats, defeat, lastToken, abandoned);
    }

    /** The only member of a new cluster, which goes on calling the old one's members. */
    public NodeRecord recovered(List<Peer> oldMembers, long wallMillis) {
        NodeRecord survivor = fresh(peer.getId(), peer.getAddress());
        return survivor.in(
                        UUID.randomUUID().toString(),
                        List.of(survivor.peer),
                        new ClusterOrigin(
                                origin.foundedMillis(), origin.size(), wallMillis, andThisCluster(predecessors())))
                .with(Seats.afterRecovery(Seats.including(seats, oldMembers, this), peer));
    }

    NodeRecord pledgedTo(List<Peer> pledge, long wallMillis) {
        return new NodeRecord(
                peer, "", pledge, false, ClusterOrigin.founded(wallMillis, 0), seats, defeat, lastToken, abandoned);
    }

    NodeRecord asAdmitted() {
        return new NodeRecord(peer, cluster, founders, true, origin, seats, defeat, lastToken, abandoned);
    }

    NodeRecord with(List<Seat> newSeats) {
        return new NodeRecord(peer, cluster, founders, admitted, origin, newSeats, defeat, lastToken, abandoned);
    }

    NodeRecord foundedBy(int size) {
        ClusterOrigin sized = new ClusterOrigin(origin.foundedMillis(), size, origin.recoveredMillis(), predecessors());
        return new NodeRecord(peer, cluster, founders, admitted, sized, seats, defeat, lastToken, abandoned);
    }

    NodeRecord defeatedBy(Defeat winner, long token) {
        return new NodeRecord(peer, cluster, founders, admitted, origin, seats, winner, token, abandoned);
    }

    NodeRecord emptied() {
        return empty(peer, andThisCluster(abandoned));
    }

    private List<String> andThisCluster(List<String> clusters) {
        return Stream.concat(clusters.stream(), Stream.of(cluster)).toList();
    }
}
