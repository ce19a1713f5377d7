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
 * @param admitted whether it has been a member, so that not being one means that it was removed
 * @param lastToken the largest that it knew of when its cluster was defeated
 */
public record NodeRecord(
        Peer peer,
        String cluster,
        List<Peer> founders,
        boolean admitted,
        Origin origin,
        List<Seat> seats,
        Defeat defeat,
        long lastToken) {

    public static NodeRecord fresh(String id, String address) {
        String incarnation = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        Peer peer = Peer.newBuilder()
                .setId(id)
                .setIncarnation(incarnation)
                .setAddress(address)
                .build();
        return new NodeRecord(peer, "", List.of(), false, Origin.foundedAt(0), List.of(), Defeat.UNDEFEATED, 0);
    }

    public List<String> predecessors() {
        return origin.predecessors();
    }

    public boolean isDefeated() {
        return defeat != Defeat.UNDEFEATED;
    }

    public NodeRecord at(String address) {
        Peer moved = peer.toBuilder().setAddress(address).build();
        return new NodeRecord(moved, cluster, founders, admitted, origin, seats, defeat, lastToken);
    }

    public NodeRecord in(String newCluster, List<Peer> itsFounders, Origin itsOrigin) {
        return new NodeRecord(
                peer, newCluster, itsFounders, !itsFounders.isEmpty(), itsOrigin, seats, defeat, lastToken);
    }

    /** The only member of a new cluster, which goes on calling the old one's members. */
    public NodeRecord recovered(List<Peer> oldMembers, long wallMillis) {
        NodeRecord survivor = fresh(peer.getId(), peer.getAddress());
        List<String> earlier =
                Stream.concat(predecessors().stream(), Stream.of(cluster)).toList();
        return survivor.in(
                        UUID.randomUUID().toString(),
                        List.of(survivor.peer),
                        new Origin(origin.foundedMillis(), wallMillis, earlier))
                .with(Seats.afterRecovery(Seats.including(seats, oldMembers, this), peer));
    }

    NodeRecord pledgedTo(List<Peer> pledge, long wallMillis) {
        return new NodeRecord(peer, "", pledge, false, Origin.foundedAt(wallMillis), seats, defeat, lastToken);
    }

    NodeRecord asAdmitted() {
        return new NodeRecord(peer, cluster, founders, true, origin, seats, defeat, lastToken);
    }

    NodeRecord with(List<Seat> newSeats) {
        return new NodeRecord(peer, cluster, founders, admitted, origin, newSeats, defeat, lastToken);
    }

    NodeRecord defeatedBy(Defeat winner, long token) {
        return new NodeRecord(peer, cluster, founders, admitted, origin, seats, winner, token);
    }
}
