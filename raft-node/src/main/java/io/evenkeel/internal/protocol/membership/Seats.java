package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The addresses that a cluster keeps calling, lest the nodes there be wiped and found another. */
final class Seats {
    private static final int MAX_SEATS = 2 * Limits.MAX_MEMBERS;

    private Seats() {}

    /** The seats of a cluster that these nodes found. */
    static List<Seat> ofFounders(List<HelloReply> founders) {
        Map<String, Seat> byList = new HashMap<>();
        return founders.stream()
                .map(hello -> movedTo(
                        hello.getPeer(),
                        byList.computeIfAbsent(hello.getListDigest(), digest -> founderWithListOf(hello))))
                .toList();
    }

    /** The seats that an empty node's cluster would have, if everyone in its list had that same list. */
    static List<Seat> proposedBy(HelloReply empty, List<Peer> listed) {
        Seat seat = founderWithListOf(empty);
        return listed.stream().map(peer -> movedTo(peer, seat)).toList();
    }

    /** Most seats share a list, and a hello gives each list once. */
    static List<Seat> packed(List<Seat> seats) {
        Set<String> given = new HashSet<>();
        return seats.stream()
                .map(seat -> given.add(seat.getListDigest())
                        ? seat
                        : seat.toBuilder().clearListedIds().build())
                .toList();
    }

    static List<Seat> in(HelloReply hello) {
        Map<String, Seat> byList = new HashMap<>();
        return hello.getSeatsList().stream()
                .map(seat -> {
                    Seat first = byList.putIfAbsent(seat.getListDigest(), seat);
                    return first == null
                            ? seat
                            : seat.toBuilder()
                                    .addAllListedIds(first.getListedIdsList())
                                    .build();
                })
                .toList();
    }

    /** Adds the members that have no seat, and drops none: the configuration may be stale. */
    static List<Seat> including(List<Seat> seats, List<Peer> members, NodeRecord record) {
        // A directory with no seats is from a release that kept none. A survivor founded nothing.
        boolean knowsFounders = seats.isEmpty() && record.predecessors().isEmpty();
        Set<String> seated = seats.stream().map(Seat::getId).collect(Collectors.toSet());
        Stream<Seat> added = members.stream()
                .filter(member -> !seated.contains(member.getId()))
                .map(member -> at(member)
                        .setFounder(knowsFounders && Peers.includes(record.founders(), member))
                        .build());
        return Stream.concat(seats.stream(), added).limit(MAX_SEATS).toList();
    }

    /** Follows a configuration that is current. A founder's seat outlasts the founder, unless an operator removes it. */
    static List<Seat> following(List<Seat> seats, List<Peer> members, List<Peer> removed) {
        Set<String> ids = members.stream().map(Peer::getId).collect(Collectors.toSet());
        Set<String> removedIds = removed.stream().map(Peer::getId).collect(Collectors.toSet());
        Map<List<String>, Seat> left = byPlace(seats);
        List<Seat> current = members.stream()
                .map(member -> Optional.ofNullable(left.remove(List.of(member.getId(), member.getAddress())))
                        .map(Seat::toBuilder)
                        .orElseGet(() -> at(member))
                        .setFormer(false)
                        .build())
                .toList();
        Stream<Seat> former = left.values().stream()
                .filter(seat -> seat.getFounder() || (seat.getFormer() && !ids.contains(seat.getId())))
                .filter(seat -> !removedIds.contains(seat.getId()))
                .map(seat -> seat.toBuilder().setFormer(true).build());
        return Stream.concat(current.stream(), former).limit(MAX_SEATS).toList();
    }

    static List<Seat> afterRecovery(List<Seat> seats, Peer survivor) {
        return seats.stream()
                .map(seat -> seat.toBuilder().setFormer(!isAt(seat, survivor)).build())
                .toList();
    }

    static boolean lackAList(List<Seat> seats) {
        return seats.stream().anyMatch(seat -> seat.getListDigest().isEmpty());
    }

    /** Takes a member's word for its own list, and for what is not known of the others. */
    static List<Seat> informedBy(List<Seat> seats, HelloReply member) {
        Map<List<String>, Seat> told = byPlace(in(member));
        return seats.stream()
                .map(seat -> {
                    Seat other = told.get(List.of(seat.getId(), seat.getAddress()));
                    return ownWord(other == null ? seat : merged(seat, other), member);
                })
                .toList();
    }

    static Seat ownWord(Seat seat, HelloReply member) {
        return isAt(seat, member.getPeer()) && !seat.getListDigest().equals(member.getListDigest())
                ? withList(seat.toBuilder(), member)
                : seat;
    }

    private static Seat merged(Seat seat, Seat told) {
        return (seat.getListDigest().isEmpty() ? told : seat)
                .toBuilder()
                        .setFormer(seat.getFormer())
                        .setFounder(seat.getFounder() || told.getFounder())
                        .build();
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
                // Under discovery a seat lists nobody: its node asks whomever DNS gives.
                .filter(group -> !group.getKey().isEmpty() && !group.getKey().contains(id))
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

    private static Map<List<String>, Seat> byPlace(List<Seat> seats) {
        Map<List<String>, Seat> places = new LinkedHashMap<>();
        seats.forEach(seat -> places.put(List.of(seat.getId(), seat.getAddress()), seat));
        return places;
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

    /** Only one with a list counts as a founder, since only that can found anew on a stale one. */
    private static Seat founderWithListOf(HelloReply hello) {
        return withList(Seat.newBuilder().setFounder(hello.getDiscovery().isEmpty()), hello);
    }

    private static Seat movedTo(Peer peer, Seat seat) {
        return seat.toBuilder()
                .setId(peer.getId())
                .setAddress(peer.getAddress())
                .build();
    }

    private static Seat withList(Seat.Builder seat, HelloReply hello) {
        return seat.clearListedIds()
                .addAllListedIds(Hellos.listedIds(hello))
                .setListDigest(hello.getListDigest())
                .build();
    }
}
