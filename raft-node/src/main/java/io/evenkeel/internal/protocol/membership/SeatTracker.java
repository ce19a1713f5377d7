package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a member's {@link Seats} up to date, doing the work only when something that bears on them has changed. */
final class SeatTracker {
    /** What each node of this cluster last said, by id. */
    private final Map<String, HelloReply> fellows = new HashMap<>();

    /** The fellows whose hellos have not yet been compared with the seats. */
    private final Set<String> unmerged = new HashSet<>();

    private List<List<Peer>> followed = List.of();
    private @Nullable List<List<Peer>> possibleFounders;

    void heard(HelloReply hello) {
        if (fellows.size() >= 2 * Limits.MAX_MEMBERS) {
            fellows.clear();
        }
        HelloReply last = fellows.put(hello.getPeer().getId(), hello);
        if (hello.getSeatsCount() > 0
                || last == null
                || !last.getPeer().equals(hello.getPeer())
                || !last.getListDigest().equals(hello.getListDigest())) {
            unmerged.add(hello.getPeer().getId());
        }
    }

    int fellowsHeard() {
        return fellows.size();
    }

    /** The groups that could found a cluster without asking this member. */
    List<List<Peer>> possibleFounders() {
        return possibleFounders == null ? List.of() : possibleFounders;
    }

    List<Seat> update(NodeRecord record, Observation seen, Supplier<HelloReply> own) {
        boolean isCurrent = seen.inTouch() && Peers.includes(seen.members(), record.peer());
        List<List<Peer>> facts = List.of(seen.members(), seen.state().removed());
        if (possibleFounders != null && unmerged.isEmpty() && (!isCurrent || facts.equals(followed))) {
            return record.seats();
        }
        List<Seat> seats = record.seats();
        if (isCurrent) {
            seats = Seats.including(seats, seen.members(), record);
            seats = Seats.following(seats, seen.members(), seen.state().removed());
            followed = facts;
        } else if (possibleFounders == null) {
            seats = Seats.including(seats, seen.members(), record);
        }
        Map<String, HelloReply> words = new HashMap<>(fellows);
        words.put(record.peer().getId(), own.get());
        seats = seats.stream()
                .map(seat -> Seats.ownWord(seat, words.getOrDefault(seat.getId(), HelloReply.getDefaultInstance())))
                .toList();
        for (HelloReply fellow : fellows.values()) {
            if (fellow.getSeatsCount() > 0
                    && (unmerged.contains(fellow.getPeer().getId()) || Seats.lackAList(seats))) {
                seats = Seats.informedBy(seats, fellow);
            }
        }
        unmerged.clear();
        if (possibleFounders == null || !seats.equals(record.seats())) {
            possibleFounders = Seats.ableToFoundWithout(record.peer().getId(), seats);
        }
        return seats;
    }
}
