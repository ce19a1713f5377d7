package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's way into its cluster, and out. A single thread tells it what has happened and then calls {@link #step}.
 * The record says where the node is: empty, joining, a member, or in a cluster that has lost to another.
 */
public final class Membership {
    /** How often a member calls those who could found a cluster without it. */
    static final long BEAT_NANOS = 250_000_000;

    /** The longest that a defeated node waits for the others to hear, while it may still hold a lease. */
    private static final long FAREWELL_NANOS = 2 * BEAT_NANOS;

    /** How long after last hearing from a defeated cluster its nodes are called, so that all of them stop. */
    private static final long PURSUIT_NANOS = 120 * BEAT_NANOS;

    /** Room for the grants that a defeated cluster makes before all of its nodes have heard. */
    private static final long TOKEN_MARGIN = 1_000;

    private static final String WAY_BACK = "; to join again, move its data directory aside and start it";

    /** @param asked the address, if this is an answer rather than the other node's own call */
    private record News(HelloReply hello, @Nullable Peer asked) {}

    private final Setup setup;
    private final MembershipActions actions;
    private final Calls calls;
    private final Founding founding;
    private final List<News> news = new ArrayList<>();

    /** What each node of this cluster last said, by id. */
    private final Map<String, HelloReply> fellows = new HashMap<>();

    /** The fellows whose hellos have not yet been compared with the seats. */
    private final Set<String> unmerged = new HashSet<>();

    private NodeRecord record;
    private @Nullable String waiting;
    private String logged = "";
    private boolean mustAnnounce = true;
    private boolean mayStandFirst;
    private boolean askingToJoin;
    private boolean wasAdmitted;
    private String joinRefusal = "";
    private List<Peer> seatedMembers = List.of();
    private boolean seatsAreStale = true;
    private List<List<Peer>> possibleFounders = List.of();
    private List<Peer> rivals = List.of();
    private String rivalCluster = "";
    private long rivalToken = -1;
    private long rivalHeardNanos;

    /** When the node reached the place that its record gives. */
    private long sinceNanos;

    private long beatNanos;
    private int beats;
    private long inTouchNanos;

    public Membership(NodeRecord record, Setup setup, MembershipActions actions, long now) {
        this.record = record;
        this.setup = setup;
        this.actions = actions;
        this.calls = new Calls(record.peer());
        this.founding = new Founding(record.peer().getId(), setup, calls);
        this.sinceNanos = now;
        this.beatNanos = now;
        this.inTouchNanos = now;
    }

    public void greetedBy(HelloReply hello) {
        news.add(new News(hello, null));
    }

    public void answered(Peer address, HelloReply answer) {
        boolean wasBrief = isBriefWith(address);
        calls.ended(address, answer, null);
        if (wasBrief && !isBriefWith(address)) {
            calls.now(address);
        }
        news.add(new News(answer, address));
    }

    public void unanswered(Peer address, String why) {
        calls.ended(address, null, why);
    }

    public void admitted() {
        wasAdmitted = true;
    }

    public void notAdmitted(String why) {
        askingToJoin = false;
        joinRefusal = ": " + Limits.clip(why);
    }

    /**
     * Stops calling a node that was left out of a recovery, and tells the other members.
     *
     * @return whether there is such a node
     */
    public boolean forget(String id) {
        List<Seat> seats = Seats.forgetting(record.seats(), id);
        if (!seats.equals(record.seats())) {
            actions.save(record.with(seats));
            record = record.with(seats);
            seatsAreStale = true;
            mustAnnounce = true;
        }
        return seats.stream().anyMatch(seat -> seat.getId().equals(id) && seat.getForgotten());
    }

    /** What keeps this node from being a member yet. */
    public Optional<String> waiting() {
        return Optional.ofNullable(waiting);
    }

    /** What to tell a node that Raft no longer counts. */
    public static String removal(NodeRecord record) {
        String id = record.peer().getId();
        return record.admitted()
                ? id + " was removed from the cluster, or replaced" + WAY_BACK
                : "the Raft leader changed while " + id + " was joining; start it again";
    }

    /**
     * Applies the rules once.
     *
     * @param wallMillis used only to date a founding
     * @return when to step again if nothing happens first
     */
    public long step(long now, long wallMillis, Observation seen) {
        List<News> batch = List.copyOf(news);
        news.clear();
        for (News item : batch) {
            if (isRemovedBy(item, seen, now)) {
                actions.stop(removal(record));
                return now;
            }
            Optional<String> wrongRelease = versionRefusal(item);
            if (wrongRelease.isPresent()) {
                actions.stop(record.peer().getId() + " cannot take part: " + wrongRelease.get());
                return now;
            }
            hear(item, seen, now);
        }
        boolean onBeat = now - beatNanos >= 0;
        if (onBeat) {
            beatNanos = now + BEAT_NANOS;
        }
        NodeRecord before = record;
        if (record.isDefeated()) {
            takeLeave(now);
        } else if (record.cluster().isEmpty()) {
            search(seen, now, wallMillis);
        } else if (!record.admitted()) {
            join(now, onBeat);
        } else {
            serve(seen, now, onBeat);
        }
        if (mustAnnounce) {
            // This also tells the others where this node is now, and connects it to all of them.
            mustAnnounce = false;
            everyone(seen).forEach(calls::now);
        }
        List<Peer> due = calls.begin(now);
        if (!due.isEmpty()) {
            due.stream().collect(Collectors.groupingBy(this::isBriefWith)).forEach((brief, addresses) -> {
                HelloReply own = brief ? Hellos.brief(record, setup, seen) : Hellos.of(record, setup, seen);
                addresses.forEach(address -> actions.greet(address, own));
            });
        }
        if (!record.equals(before)) {
            beatNanos = now;
        }
        return beatNanos;
    }

    /** Fellows need no seats from each other, unless one of them is missing a list. */
    private boolean isBriefWith(Peer address) {
        return !record.cluster().isEmpty()
                && !record.isDefeated()
                && !Seats.lackAList(record.seats())
                && !calls.foundOtherThan(record.cluster(), address);
    }

    /** A Raft leader of an earlier term, or one asked before this node joined, would not list it either. */
    private boolean isRemovedBy(News item, Observation seen, long now) {
        HelloReply hello = item.hello();
        Peer asked = item.asked();
        return record.admitted()
                && !record.isDefeated()
                && asked != null
                && calls.sinceAsked(asked, now) <= now - sinceNanos
                && isFellow(hello)
                && hello.getTerm() >= seen.term()
                && hello.getMembersCount() > 0
                && !Peers.includes(hello.getMembersList(), record.peer());
    }

    /** Spares the cluster a member that would stop at the first entry. Only a Raft leader's version cannot lag. */
    private Optional<String> versionRefusal(News item) {
        HelloReply hello = item.hello();
        int version = hello.getClusterVersion();
        boolean ours = record.cluster().isEmpty()
                ? item.asked() != null && hello.getName().equals(setup.name())
                : isFellow(hello);
        boolean certain = version > Versions.CURRENT || (version > 0 && hello.getMembersCount() > 0);
        return ours && certain && !Hellos.isDefeated(hello) ? Versions.refusal(version) : Optional.empty();
    }

    private void hear(News item, Observation seen, long now) {
        HelloReply hello = item.hello();
        if (hello.getBrief() && !isFellow(hello)) {
            // Its sender calls again in full.
            return;
        }
        if (record.cluster().isEmpty()) {
            if (!Hellos.isEmpty(hello)) {
                founding.heard(hello, Hellos.of(record, setup, seen));
            }
            if (item.asked() == null) {
                founding.greetedBy(hello);
            }
        } else if (record.isDefeated() || Hellos.isEmpty(hello)) {
            fellows.remove(hello.getPeer().getId());
        } else if (!isFellow(hello)) {
            meet(hello, seen, now);
        } else if (Hellos.isDefeated(hello)) {
            lose(hello.getDefeat(), seen, now);
        } else {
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
    }

    private boolean isFellow(HelloReply hello) {
        return hello.getCluster().equals(record.cluster());
    }

    private void meet(HelloReply other, Observation seen, long now) {
        HelloReply own = Hellos.of(record, setup, seen);
        Defeat suffered = Rivalry.inflictedBy(other, own);
        if (suffered != Defeat.UNDEFEATED) {
            actions.warn("its cluster has lost to that of " + Hellos.where(other.getPeer()));
            // The winner is told too, since it needs the last token.
            calls.now(other.getPeer());
            lose(suffered, seen, now);
        } else if (Rivalry.inflictedBy(own, other) != Defeat.UNDEFEATED) {
            if (!rivalCluster.equals(other.getCluster())) {
                actions.warn(Hellos.where(other.getPeer()) + " is in a second cluster, which must stop");
            }
            rivalCluster = other.getCluster();
            rivalToken = Math.max(rivalToken, Math.min(other.getToken(), Limits.MAX_MIN_TOKEN - TOKEN_MARGIN));
            if (!Hellos.isDefeated(other)) {
                rivals = Seats.current(other.getSeatsList());
                rivalHeardNanos = now;
            }
        }
    }

    private void lose(Defeat defeat, Observation seen, long now) {
        NodeRecord defeated = record.defeatedBy(defeat, seen.token());
        actions.save(defeated);
        reach(defeated, now);
        mustAnnounce = true;
    }

    private void takeLeave(long now) {
        String id = record.peer().getId();
        if ((!mustAnnounce && calls.areOver()) || now - sinceNanos >= FAREWELL_NANOS) {
            actions.stop(
                    record.defeat() == Defeat.RECOVERED_CLUSTER
                            ? "the cluster has been recovered without " + id + WAY_BACK
                            : id + " is in a cluster that was founded beside an older cluster, and has stopped"
                                    + WAY_BACK);
        }
    }

    private void search(Observation seen, long now, long wallMillis) {
        Founding.Decision decision = founding.step(record, Hellos.of(record, setup, seen), now);
        if (decision instanceof Founding.Wait wait) {
            // Until the first calls have ended, it does not know whom it waits for.
            waiting = wait.why();
            if (now - sinceNanos >= BEAT_NANOS) {
                log(wait.why());
            }
        } else if (decision instanceof Founding.Pledge pledge) {
            NodeRecord pledged = record.pledgedTo(pledge.founders(), wallMillis);
            actions.save(pledged);
            reach(pledged, now);
            calls.now(pledge.founders().get(0));
        } else if (decision instanceof Founding.Enter enter) {
            actions.enter(enter.record());
            reach(enter.record(), now);
            // The first founder speaks for all, since thirty must not each call twenty-nine.
            mayStandFirst = record.admitted() && record.founders().get(0).equals(record.peer());
            mustAnnounce = mayStandFirst;
            record.founders().stream().limit(1).forEach(calls::now);
        }
    }

    private void join(long now, boolean onBeat) {
        if (wasAdmitted) {
            actions.save(record.asAdmitted());
            reach(record.asAdmitted(), now);
            mustAnnounce = true;
            return;
        }
        List<Peer> known = Stream.concat(setup.listed().stream(), Seats.current(record.seats()).stream())
                .toList();
        List<HelloReply> answers = known.stream()
                .flatMap(peer -> calls.answerFrom(peer).stream())
                .filter(this::isFellow)
                .toList();
        Peer leader = Hellos.raftLeaderIn(answers).orElse(null);
        if (onBeat) {
            calls.nextOf(known, now);
        }
        if (leader == null) {
            boolean allWiped = known.stream()
                    .filter(peer -> !peer.getId().equals(record.peer().getId()))
                    .allMatch(peer ->
                            calls.answerFrom(peer).filter(Hellos::isEmpty).isPresent());
            waitBecause(
                    allWiped
                            ? "the cluster that it was joining has been wiped" + WAY_BACK
                            : Founding.NO_MAJORITY + calls.failuresAmong(known));
            return;
        }
        waitBecause(Founding.waitingFor(leader) + joinRefusal);
        if (onBeat && !askingToJoin) {
            askingToJoin = true;
            actions.askToJoin(leader);
        }
    }

    private void serve(Observation seen, long now, boolean onBeat) {
        waiting = null;
        hastenFirstElection(seen);
        if (!onBeat) {
            return;
        }
        keepSeats(seen);
        // In a crowd each calls less often, but still within the shortest time that an empty node listens.
        boolean isItsTurn = beats++ % (1 + seen.members().size() / 11) == 0;
        if (isItsTurn) {
            possibleFounders.forEach(group -> calls.nextOf(group, now));
        }
        if (seen.raft().leading()) {
            Seats.remembered(record.seats()).stream()
                    .filter(seat -> seat.getFormer() || !seen.raft().live().contains(seat.getId()))
                    .forEach(seat -> calls.every(2 * BEAT_NANOS, Seats.peerOf(seat), now));
        }
        if (now - rivalHeardNanos < PURSUIT_NANOS) {
            rivals.forEach(rival -> calls.every(2 * BEAT_NANOS, rival, now));
        }
        if (seen.inTouch() && seen.token() <= rivalToken) {
            actions.raiseTokens(rivalToken + TOKEN_MARGIN);
        }
        if (seen.inTouch()) {
            inTouchNanos = now;
            logged = "";
        } else if (isItsTurn) {
            seekMajority(seen, now);
        }
    }

    /** Spares a new cluster an election timeout. If this comes late or fails, Raft's timers elect as usual. */
    private void hastenFirstElection(Observation seen) {
        if (mayStandFirst && 2 * (fellows.size() + 1) > record.founders().size()) {
            mayStandFirst = false;
            if (seen.term() == 0) {
                actions.standFirst();
            }
        }
    }

    private void keepSeats(Observation seen) {
        boolean isCurrent = seen.inTouch() && Peers.includes(seen.members(), record.peer());
        boolean reseats = seatsAreStale || (isCurrent && !seen.members().equals(seatedMembers));
        if (!reseats && unmerged.isEmpty()) {
            return;
        }
        List<Seat> seats = Seats.including(record.seats(), seen.members(), record);
        if (isCurrent) {
            seats = Seats.following(seats, seen.members());
            seatedMembers = seen.members();
        }
        Map<String, HelloReply> words = new HashMap<>(fellows);
        words.put(record.peer().getId(), Hellos.brief(record, setup, seen));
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
        boolean changed = !seats.equals(record.seats());
        if (changed || seatsAreStale) {
            possibleFounders = Seats.ableToFoundWithout(record.peer().getId(), Seats.remembered(seats));
        }
        seatsAreStale = false;
        if (changed) {
            // Passed on, since the member that an operator told may not reach everyone.
            mustAnnounce |= Seats.forgotten(seats).size()
                    > Seats.forgotten(record.seats()).size();
            actions.save(record.with(seats));
            record = record.with(seats);
        }
    }

    /** Asks one node at a time, since thirty without a leader must not all keep greeting one another. */
    private void seekMajority(Observation seen, long now) {
        calls.nextOf(everyone(seen), now);
        // Only the Raft leader can say that this node is out.
        Hellos.raftLeaderIn(List.copyOf(fellows.values()))
                .ifPresent(leader -> calls.every(4 * BEAT_NANOS, leader, now));
        if (now - inTouchNanos > setup.lease().toNanos()) {
            String elsewhere = seen.members().stream()
                    .filter(member -> calls.answerFrom(member)
                            .filter(answer -> !isFellow(answer))
                            .isPresent())
                    .map(member -> "; " + Hellos.where(member) + ": the node there is not in this cluster")
                    .collect(Collectors.joining());
            log("waiting for a majority of the " + seen.members().size() + " members"
                    + calls.failuresAmong(seen.members()) + elsewhere);
        }
    }

    /** At the listed addresses and the known ones, since either may be out of date. */
    private List<Peer> everyone(Observation seen) {
        return Stream.of(
                        setup.listed().stream(),
                        seen.members().stream(),
                        Seats.remembered(record.seats()).stream().map(Seats::peerOf))
                .flatMap(peers -> peers)
                .map(Calls::addressOf)
                .distinct()
                .toList();
    }

    private void reach(NodeRecord saved, long now) {
        record = saved;
        sinceNanos = now;
        inTouchNanos = now;
    }

    private void waitBecause(String why) {
        waiting = why;
        log(why);
    }

    private void log(String why) {
        if (!why.equals(logged)) {
            logged = why;
            actions.log(why);
        }
    }
}
