package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.proto.internal.Wish;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's way into its cluster, and out. A single thread tells it what has happened and then calls {@link #step}.
 * A node is empty, joining, a member, departing, or in a cluster that has lost to another. A member that finds that it
 * was dropped is joining again.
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

    private final MembershipConfig config;
    private final MembershipActions actions;
    private final HelloCalls calls;
    private final WaitReasons waitReasons;
    private final Discovery discovery = new Discovery();
    private final FailureDetector failureDetector;
    private final Reconfiguration reconfiguration;
    private final List<News> news = new ArrayList<>();

    private NodeRecord record;
    private Founding founding;
    private SeatTracker seatTracker = new SeatTracker();
    private @Nullable GracefulStop departing;
    /** The last fellow to call that knew a Raft leader. Every member that a dropped node knew may have gone. */
    private @Nullable Peer informant;

    private boolean dropped;
    private boolean over;

    /** Who is absent or joining, as this node last heard from the Raft leader, or saw as that. */
    private Notice roll = Notice.getDefaultInstance();

    private Notice posted = Notice.getDefaultInstance();
    private @Nullable String waiting;
    private String logged = "";
    private boolean mustAnnounce = true;
    private boolean mayStandFirst;
    private List<Peer> rivals = List.of();
    private String rivalCluster = "";
    private long rivalToken = -1;
    private long rivalHeardNanos;

    /** When the node reached its present place. */
    private long sinceNanos;

    /** When a member was last in touch, or a joiner last had reason to think that its cluster exists. */
    private long hopeNanos;

    private long beatNanos;
    private int beats;

    public Membership(NodeRecord record, MembershipConfig config, MembershipActions actions, long now) {
        this.record = record;
        this.config = config;
        this.actions = actions;
        this.calls = new HelloCalls(record.peer());
        this.waitReasons = new WaitReasons(calls);
        this.failureDetector = new FailureDetector(config.leaseNanos());
        this.reconfiguration = new Reconfiguration(config, calls, failureDetector, actions, now);
        this.founding = new Founding(record, config, calls, discovery, now);
        this.sinceNanos = now;
        this.beatNanos = now;
        this.hopeNanos = now;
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

    /** There are none if the lookup failed. */
    public void resolved(List<String> addresses) {
        discovery.resolved(addresses);
    }

    public void reconfigured(boolean done, long now) {
        reconfiguration.ended(done, now);
    }

    /**
     * The node has handed its jobs over, and is about to stop. {@link MembershipActions#departed} follows.
     *
     * @param leave whether it wants to be a member no longer
     */
    public void depart(boolean leave, long now) {
        departing = new GracefulStop(leave ? Wish.LEAVE : Wish.STOP, config, now);
        mustAnnounce = true;
    }

    /** What keeps this node from being a member, or from being in touch with the others. */
    public Optional<String> waiting() {
        return Optional.ofNullable(waiting);
    }

    /** Whether it is a member, as far as it knows. */
    public boolean isMember() {
        return record.admitted() && !dropped;
    }

    /** Who is silent, leaving or joining, as far as it knows. */
    public Notice roll() {
        return roll;
    }

    /**
     * Applies the rules once.
     *
     * @param wallMillis used only to date a founding
     * @return when to step again if nothing happens first
     */
    public long step(long now, long wallMillis, Observation seen) {
        NodeRecord before = record;
        List<News> batch = List.copyOf(news);
        news.clear();
        batch.forEach(item -> hear(item, seen, now));
        boolean onBeat = now - beatNanos >= 0;
        if (onBeat) {
            beatNanos = now + BEAT_NANOS;
        }
        if (over) {
            return beatNanos;
        }
        if (config.discovers()
                && discovery.beginIfDue((seen.inTouch() && !seen.raft().leading() ? 8 : 2) * BEAT_NANOS, now)) {
            actions.lookUp();
        }
        if (leads(seen)) {
            roll = reconfiguration.step(record, seen, wish(), now);
        } else {
            reconfiguration.notLeading();
        }
        // What it sees is of the cluster that it was in when the step began.
        if (record.cluster().equals(before.cluster())) {
            act(seen, now, wallMillis, onBeat);
        }
        greet(seen, now);
        if (!record.equals(before)) {
            beatNanos = now;
        }
        return beatNanos;
    }

    private void act(Observation seen, long now, long wallMillis, boolean onBeat) {
        if (departing != null) {
            takeLeave(departing, seen, now);
        } else if (record.isDefeated()) {
            concede(now);
        } else if (record.cluster().isEmpty()) {
            search(seen, now, wallMillis);
        } else if (seen.shutOut()) {
            actions.enter(record);
        } else if (isMember()) {
            serve(seen, now, onBeat);
        } else {
            join(seen, now, onBeat);
        }
    }

    private void greet(Observation seen, long now) {
        if (over) {
            return;
        }
        Notice notice = notice(seen);
        if (!notice.equals(posted)) {
            posted = notice;
            actions.post(notice);
        }
        if (mustAnnounce) {
            // This also tells the others where this node is now, and connects it to all of them.
            mustAnnounce = false;
            everyone(seen).forEach(calls::now);
        }
        calls.begin(now).stream()
                .collect(Collectors.partitioningBy(this::isBriefWith))
                .forEach((brief, addresses) -> {
                    if (!addresses.isEmpty()) {
                        HelloReply own = Hellos.of(brief, record, config, seen, notice);
                        addresses.forEach(address -> actions.greet(address, own));
                    }
                });
    }

    private Notice notice(Observation seen) {
        return (leads(seen) ? roll.toBuilder() : Notice.newBuilder())
                .setWish(wish())
                .addAllFound(record.cluster().isEmpty() ? founding.found() : discovery.addresses())
                .build();
    }

    private boolean leads(Observation seen) {
        return isMember() && seen.raft().leading() && !record.isDefeated();
    }

    private Wish wish() {
        if (departing != null) {
            return departing.wish();
        }
        return isMember() ? Wish.STAY : Wish.JOIN;
    }

    private HelloReply own(Observation seen) {
        return Hellos.of(false, record, config, seen, notice(seen));
    }

    /** Fellows need no seats from each other, unless one of them is missing a list. */
    private boolean isBriefWith(Peer address) {
        return !record.cluster().isEmpty()
                && !record.isDefeated()
                && !Seats.lackAList(record.seats())
                && !calls.foundOtherThan(record.cluster(), address);
    }

    private boolean isFellow(HelloReply hello) {
        return hello.getCluster().equals(record.cluster());
    }

    private void hear(News item, Observation seen, long now) {
        HelloReply hello = item.hello();
        versionRefusal(item).ifPresent(why -> stop(id() + " cannot take part: " + why));
        // The sender of a brief hello to a stranger calls again in full.
        if (over || record.isDefeated() || (hello.getBrief() && !isFellow(hello))) {
            return;
        }
        boolean applies = item.asked() == null
                && hello.getNotice().getWish() == Wish.JOIN
                && (isFellow(hello) || (Hellos.isEmpty(hello) && hello.getName().equals(config.name())));
        if (applies && seen.raft().leading()) {
            reconfiguration.applied(hello, now);
        }
        if (record.cluster().isEmpty()) {
            founding.heard(hello, Hellos.isEmpty(hello) ? hello : own(seen), now);
            if (item.asked() == null) {
                founding.greetedBy(hello, now);
            }
        } else if (isFellow(hello)) {
            hearFellow(item, seen, now);
        } else if (!Hellos.isEmpty(hello)) {
            meet(hello, seen, now);
        }
    }

    /** Spares the cluster a member that would stop at the first entry. Only a Raft leader's version cannot lag. */
    private Optional<String> versionRefusal(News item) {
        HelloReply hello = item.hello();
        int version = hello.getClusterVersion();
        boolean ours = record.cluster().isEmpty()
                ? item.asked() != null && hello.getName().equals(config.name())
                : isFellow(hello);
        boolean certain = version > Versions.CURRENT || (version > 0 && hello.getMembersCount() > 0);
        return ours && certain && !Hellos.isDefeated(hello) ? Versions.refusal(version) : Optional.empty();
    }

    private void hearFellow(News item, Observation seen, long now) {
        HelloReply hello = item.hello();
        if (Hellos.isDefeated(hello)) {
            lose(hello.getDefeat(), seen, now);
            return;
        }
        if (item.asked() == null && hello.hasRaftLeader()) {
            informant = hello.getPeer();
        }
        seatTracker.heard(hello);
        failureDetector.heard(hello, seen.members());
        if (hello.getNotice().getLeading()
                && hello.getTerm() >= seen.term()
                && !seen.raft().leading()) {
            roll = hello.getNotice();
            failureDetector.told(roll, now);
        }
        if (hello.getMembersCount() > 0 && departing == null) {
            findSelfAmongMembers(item, seen, now);
        }
    }

    /** A Raft leader of an earlier term, or one that spoke before this node joined, would not list it either. */
    private void findSelfAmongMembers(News item, Observation seen, long now) {
        HelloReply hello = item.hello();
        Peer asked = item.asked();
        if (Peers.includes(hello.getMembersList(), record.peer())) {
            if (!isMember() && hello.getTerm() >= seen.term()) {
                admit(now);
            }
        } else if (Peers.includes(hello.getRemovedList(), record.peer())) {
            stop(id() + " was removed from the cluster" + WAY_BACK);
        } else if (asked == null) {
            if (isMember()) {
                calls.now(hello.getPeer());
            }
        } else if (record.admitted() && calls.hasNewsSince(sinceNanos, asked)) {
            boolean isReplaced =
                    hello.getMembersList().stream().map(Peer::getId).anyMatch(id()::equals);
            if (isReplaced && hello.getTerm() >= seen.term()) {
                stop(id() + " was removed from the cluster, and replaced by a node with its id" + WAY_BACK);
            } else if (!dropped) {
                dropped = true;
                actions.log("is no longer a member, and asks to join again");
            }
        }
    }

    private void admit(long now) {
        if (!record.admitted()) {
            actions.save(record.asAdmitted());
        }
        reach(record.asAdmitted(), now);
        dropped = false;
        waiting = null;
        mustAnnounce = true;
    }

    private void meet(HelloReply other, Observation seen, long now) {
        HelloReply own = own(seen);
        Defeat suffered = SplitBrain.inflictedBy(other, own);
        if (suffered != Defeat.UNDEFEATED) {
            actions.warn("its cluster has lost to that of " + Hellos.where(other.getPeer()));
            // The winner is told too, since it needs the last token.
            calls.now(other.getPeer());
            lose(suffered, seen, now);
        } else if (SplitBrain.inflictedBy(own, other) != Defeat.UNDEFEATED) {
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
        if (!record.admitted()) {
            startOver(now);
            return;
        }
        NodeRecord defeated = record.defeatedBy(defeat, seen.state().token());
        actions.save(defeated);
        reach(defeated, now);
        mustAnnounce = true;
    }

    private void concede(long now) {
        if ((!mustAnnounce && calls.areOver()) || now - sinceNanos >= FAREWELL_NANOS) {
            stop(
                    record.defeat() == Defeat.RECOVERED_CLUSTER
                            ? "the cluster has been recovered without " + id() + WAY_BACK
                            : id() + " is in a cluster that was founded beside an older cluster, and has stopped"
                                    + WAY_BACK);
        }
    }

    private void search(Observation seen, long now, long wallMillis) {
        Founding.Decision decision = founding.step(record, own(seen), now);
        if (decision instanceof Founding.Wait wait) {
            waitBecause(wait.why(), now);
        } else if (decision instanceof Founding.Pledge pledge) {
            NodeRecord pledged = record.pledgedTo(pledge.founders(), wallMillis);
            actions.save(pledged);
            reach(pledged, now);
            calls.now(pledge.founders().get(0));
        } else if (decision instanceof Founding.Enter enter) {
            enter(enter.record(), now);
        }
    }

    private void enter(NodeRecord entered, long now) {
        if (record.abandoned().contains(entered.cluster())) {
            // That cluster may count on entries that this incarnation once acknowledged.
            stop(id() + " gave up on a cluster that has come back; start it again, and it joins");
            return;
        }
        actions.enter(entered);
        reach(entered, now);
        // The first founder speaks for all, since thirty must not each call twenty-nine.
        mayStandFirst = record.admitted() && record.founders().get(0).equals(record.peer());
        mustAnnounce = mayStandFirst;
        record.founders().stream().limit(1).forEach(calls::now);
    }

    private void join(Observation seen, long now, boolean onBeat) {
        if (seen.raft().leading()) {
            admit(now);
            return;
        }
        List<Peer> known = everyone(seen);
        Peer leader = raftLeaderAmong(known).orElse(null);
        if (onBeat && (leader == null || calls.foundOtherThan(record.cluster(), leader))) {
            calls.nextOf(known, now);
        }
        if (leader != null) {
            calls.every(calls.hasNewsSince(sinceNanos, leader) ? BEAT_NANOS : 0, leader, now);
            waitBecause(waitReasons.forAdmission(leader, record.peer(), record.cluster()), now);
        } else {
            waitBecause(waitReasons.forElection(Seats.current(record.seats()), record.cluster(), false), now);
        }
        if (record.admitted() || leader != null || !known.stream().allMatch(this::isNoMember)) {
            hopeNanos = now;
        } else if (now - hopeNanos > (config.discovers() ? Discovery.MEMORY_NANOS : 2 * config.leaseNanos())) {
            startOver(now);
        }
    }

    /** Silence proves nothing, unless DNS too has stopped listing the address. */
    private boolean isNoMember(Peer peer) {
        boolean isUnlisted =
                !discovery.addresses().isEmpty() && !discovery.addresses().contains(peer.getAddress());
        return calls.isSelf(peer)
                || calls.answerFrom(peer)
                        .map(answer -> !isFellow(answer) || !answer.getAdmitted())
                        .orElse(isUnlisted && calls.failureAt(peer).isPresent());
    }

    /** A node that was never a member has nothing to lose. */
    private void startOver(long now) {
        actions.warn("the cluster that it was joining is gone, so it starts again empty");
        actions.startOver(record.emptied());
        reach(record.emptied(), now);
        founding = new Founding(record, config, calls, discovery, now);
        seatTracker = new SeatTracker();
        roll = Notice.getDefaultInstance();
    }

    private void serve(Observation seen, long now, boolean onBeat) {
        hastenFirstElection(seen);
        if (seen.inTouch()) {
            hopeNanos = now;
            waiting = null;
            logged = "";
        }
        if (!onBeat) {
            return;
        }
        keepRecord(seen);
        // In a crowd each calls less often, but still within the shortest time that an empty node listens.
        if (beats++ % (1 + seen.members().size() / 11) == 0) {
            seatTracker.possibleFounders().forEach(group -> calls.nextOf(group, now));
            if (!seen.inTouch()) {
                seekMajority(seen, now);
            }
        }
        Peer leader = seen.raftLeader();
        if (seen.raft().leading()) {
            callTheMissing(seen, now);
        } else if (leader != null && roll.getAbsenteesCount() + roll.getApplicantsCount() > 0) {
            calls.every(8 * BEAT_NANOS, leader, now);
        }
        if (now - rivalHeardNanos < PURSUIT_NANOS) {
            rivals.forEach(rival -> calls.every(2 * BEAT_NANOS, rival, now));
        }
        if (seen.inTouch() && seen.state().token() <= rivalToken) {
            actions.raiseTokens(rivalToken + TOKEN_MARGIN);
        }
    }

    /** Spares a new cluster an election timeout. If this comes late or fails, Raft's timers elect as usual. */
    private void hastenFirstElection(Observation seen) {
        if (mayStandFirst
                && 2 * (seatTracker.fellowsHeard() + 1) > record.founders().size()) {
            mayStandFirst = false;
            if (seen.term() == 0) {
                actions.standFirst();
            }
        }
    }

    private void keepRecord(Observation seen) {
        List<Seat> seats = seatTracker.update(record, seen, () -> own(seen));
        NodeRecord kept = record.with(seats);
        if (record.origin().size() == 0 && seen.inTouch()) {
            // The first release did not note how many founded a cluster, so its present size stands for that.
            kept = kept.foundedBy(seen.members().size());
        }
        if (!kept.equals(record)) {
            actions.save(kept);
            record = kept;
        }
    }

    /** Those too that the last notice may not have reached, or that may have come back after saying goodbye. */
    private void callTheMissing(Observation seen, long now) {
        Stream.of(
                        record.seats().stream()
                                .filter(seat -> seat.getFormer()
                                        || !seen.raft().live().contains(seat.getId())
                                        || calls.foundOtherThan(record.cluster(), Seats.peerOf(seat))
                                        || roll.getAbsenteesList().stream()
                                                .anyMatch(absent ->
                                                        absent.getPeer().getId().equals(seat.getId())))
                                .map(Seats::peerOf),
                        discovery.besides(seen.members()).stream())
                .flatMap(peers -> peers)
                .forEach(peer -> calls.every(2 * BEAT_NANOS, peer, now));
    }

    /** Asks one node at a time, since thirty without a leader must not all keep greeting one another. */
    private void seekMajority(Observation seen, long now) {
        List<Peer> known = everyone(seen);
        calls.nextOf(known, now);
        // Only the Raft leader can say that this node is out.
        raftLeaderAmong(known).ifPresent(leader -> calls.every(4 * BEAT_NANOS, leader, now));
        waiting = null;
        if (now - hopeNanos > Math.min(config.leaseNanos(), 8 * BEAT_NANOS)) {
            waitReasons.forMajority(seen, record.cluster()).ifPresent(why -> waitBecause(why, now));
        }
    }

    private Optional<Peer> raftLeaderAmong(List<Peer> known) {
        return Hellos.raftLeaderIn(
                calls.answersFrom(known).stream().filter(this::isFellow).toList());
    }

    private void takeLeave(GracefulStop going, Observation seen, long now) {
        int floor = config.floor(record.origin());
        Optional<String> outcome =
                isMember() && !record.isDefeated() ? going.step(own(seen), seen, calls, floor, now) : Optional.of("");
        if (outcome.isPresent()) {
            outcome.filter(what -> going.wish() == Wish.LEAVE && !what.isEmpty())
                    .ifPresent(actions::log);
            over = true;
            actions.departed();
        }
    }

    /** At the listed addresses and the known ones, since either may be out of date. */
    private List<Peer> everyone(Observation seen) {
        List<Peer> known = Stream.of(
                        config.listed().stream(),
                        seen.members().stream(),
                        Stream.ofNullable(informant),
                        record.seats().stream().map(Seats::peerOf))
                .flatMap(peers -> peers)
                .toList();
        return Stream.concat(known.stream(), discovery.besides(known).stream()).toList();
    }

    private void reach(NodeRecord saved, long now) {
        record = saved;
        sinceNanos = now;
        hopeNanos = now;
    }

    private void waitBecause(String why, long now) {
        waiting = why;
        // Until the first calls have ended, it does not know whom it waits for.
        if (now - sinceNanos >= BEAT_NANOS && !waiting.equals(logged)) {
            logged = waiting;
            actions.log(waiting);
        }
    }

    private void stop(String why) {
        if (!over) {
            over = true;
            actions.stop(why);
        }
    }

    private String id() {
        return record.peer().getId();
    }
}
