package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The addresses that a cluster keeps calling, lest the nodes there be wiped and found another. */
final class Seats {
    private static final int MAX_SEATS = 2 * Limits.MAX_MEMBERS;

    private Seats() {}

    /** The seats of a cluster that these nodes found. */
    static List<Seat> ofFounders(List<HelloReply> founders) {
        return founders.stream()
                .map(hello -> withList(at(hello.getPeer()).setFounder(true), hello))
                .toList();
    }

    /** The seats that an empty node's cluster would have, if everyone in its list had that same list. */
    static List<Seat> proposedBy(HelloReply empty, List<Peer> listed) {
        return listed.stream()
                .map(peer -> withList(at(peer).setFounder(true), empty))
                .toList();
    }

    /** Adds the members that have no seat, and drops none: the configuration may be stale. */
    static List<Seat> including(List<Seat> seats, List<Peer> members, NodeRecord record) {
        // A directory with no seats is from a release that kept none. A survivor founded nothing.
        boolean knowsFounders = seats.isEmpty() && record.predecessors().isEmpty();
        Stream<Seat> added = members.stream()
                .filter(member -> seats.stream().noneMatch(seat -> seat.getId().equals(member.getId())))
                .map(member -> at(member)
                        .setFounder(knowsFounders && Peers.includes(record.founders(), member))
                        .build());
        return Stream.concat(seats.stream(), added).limit(MAX_SEATS).toList();
    }

    /** Follows a configuration that is current. An id that has left it was removed by an operator. */
    static List<Seat> following(List<Seat> seats, List<Peer> members) {
        Set<String> ids = members.stream().map(Peer::getId).collect(Collectors.toSet());
        Set<String> seated = seats.stream()
                .filter(seat -> !seat.getFormer())
                .map(Seat::getId)
                .collect(Collectors.toSet());
        Stream<Seat> current = members.stream()
                .map(member -> find(seats, member)
                        .map(Seat::toBuilder)
                        .orElseGet(() -> at(member))
                        .setFormer(false)
                        .setForgotten(false)
                        .build());
        Stream<Seat> former = seats.stream()
                .filter(seat -> members.stream().noneMatch(member -> isAt(seat, member)))
                .filter(seat -> ids.contains(seat.getId()) ? seat.getFounder() : !seated.contains(seat.getId()))
                .map(seat -> seat.toBuilder().setFormer(true).build());
        return Stream.concat(current, former).limit(MAX_SEATS).toList();
    }

    static List<Seat> afterRecovery(List<Seat> seats, Peer survivor) {
        return seats.stream()
                .map(seat -> seat.toBuilder().setFormer(!isAt(seat, survivor)).build())
                .toList();
    }

    /** Marks the former seats of an id that has no other. */
    static List<Seat> forgetting(List<Seat> seats, String id) {
        if (seats.stream().anyMatch(seat -> seat.getId().equals(id) && !seat.getFormer())) {
            return seats;
        }
        return seats.stream()
                .map(seat -> seat.getId().equals(id)
                        ? seat.toBuilder().setForgotten(true).build()
                        : seat)
                .toList();
    }

    static long forgottenAmong(List<Seat> seats) {
        return seats.stream().filter(Seat::getForgotten).count();
    }

    /** Those that are still called, and that still count when clusters meet. */
    static List<Seat> remembered(List<Seat> seats) {
        return seats.stream().filter(seat -> !seat.getForgotten()).toList();
    }

    /** Takes a member's word for its own list, for what an operator removed, and for what is not known of the others. */
    static List<Seat> informedBy(List<Seat> seats, HelloReply member) {
        return seats.stream().map(seat -> informedBy(seat, member)).toList();
    }

    private static Seat informedBy(Seat seat, HelloReply member) {
        Seat told = find(member.getSeatsList(), peerOf(seat)).orElse(seat);
        Seat.Builder known = (seat.getListDigest().isEmpty() ? told : seat)
                .toBuilder()
                        .setFormer(seat.getFormer())
                        .setFounder(seat.getFounder() || told.getFounder())
                        .setForgotten(seat.getFormer() && (seat.getForgotten() || told.getForgotten()));
        return isAt(seat, member.getPeer()) ? withList(known, member) : known.build();
    }

    /**
     * The groups that could found a cluster without asking this member. Founding takes all of a group, so it is enough
     * that one of them hears.
     */
    static List<List<Peer>> ableToFoundWithout(String id, List<Seat> seats) {
        Map<List<String>, List<Seat>> byList = seats.stream()
                .collect(Collectors.groupingBy(
                        seat -> seat.getListDigest().isEmpty() ? List.of(seat.getId()) : seat.getListedIdsList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        Stream<List<Seat>> agreeing = byList.entrySet().stream()
                .filter(group -> !group.getKey().contains(id))
                .filter(group -> seats.stream()
                        .map(Seat::getId)
                        .filter(group.getKey()::contains)
                        .allMatch(listed -> hasId(group.getValue(), listed)))
                .map(Map.Entry::getValue);
        return Stream.concat(agreeing, Stream.of(founders(seats)).filter(group -> !hasId(group, id)))
                .map(group -> group.stream().map(Seats::peerOf).toList())
                .distinct()
                .toList();
    }

    /**
     * Whether a younger cluster sits where this one does. One id at one address is not enough, since every cluster has
     * an n1 and addresses are reused: that node must have the same member list too, or be the only founder of both.
     */
    static boolean areTakenBy(List<Seat> seats, List<Seat> younger) {
        boolean sameList = younger.stream()
                .filter(seat -> !seat.getListDigest().isEmpty())
                .anyMatch(seat -> find(seats, peerOf(seat))
                        .filter(own -> own.getListDigest().equals(seat.getListDigest()))
                        .isPresent());
        List<Peer> itsFounders = founders(younger).stream().map(Seats::peerOf).toList();
        long seated = itsFounders.stream()
                .filter(founder -> find(seats, founder).isPresent())
                .count();
        boolean sameFounder = seated == 1
                && itsFounders.equals(
                        founders(seats).stream().map(Seats::peerOf).toList());
        return sameList || sameFounder || seated > 1;
    }

    static Optional<Seat> find(List<Seat> seats, Peer peer) {
        return seats.stream().filter(seat -> isAt(seat, peer)).findFirst();
    }

    static List<Peer> current(List<Seat> seats) {
        return seats.stream()
                .filter(seat -> !seat.getFormer())
                .limit(Limits.MAX_MEMBERS)
                .map(Seats::peerOf)
                .toList();
    }

    static Peer peerOf(Seat seat) {
        return Peer.newBuilder()
                .setId(seat.getId())
                .setAddress(seat.getAddress())
                .build();
    }

    private static List<Seat> founders(List<Seat> seats) {
        return seats.stream().filter(Seat::getFounder).toList();
    }

    private static boolean hasId(List<Seat> seats, String id) {
        return seats.stream().anyMatch(seat -> seat.getId().equals(id));
    }

    private static boolean isAt(Seat seat, Peer peer) {
        return seat.getId().equals(peer.getId()) && seat.getAddress().equals(peer.getAddress());
    }

    private static Seat.Builder at(Peer peer) {
        return Seat.newBuilder().setId(peer.getId()).setAddress(peer.getAddress());
    }

    private static Seat withList(Seat.Builder seat, HelloReply hello) {
        byte[] list = String.join(",", hello.getListedList()).getBytes(StandardCharsets.UTF_8);
        return seat.clearListedIds()
                .addAllListedIds(Hellos.listedIds(hello))
                .setListDigest(UUID.nameUUIDFromBytes(list).toString())
                .build();
    }
}
