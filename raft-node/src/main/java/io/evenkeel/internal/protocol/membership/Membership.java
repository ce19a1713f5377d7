package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.proto.internal.Wish;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One node's way into its cluster, and out. A single thread tells it what has happened and then calls {@link #step}.
 * A node is empty, joining, a member, departing, or in a cluster that has lost to another. A member that finds that it
 * was dropped is joining again. Nodes learn of each other from hellos; a <em>fellow</em> is one of the same cluster.
 */
public final class Membership {
    /** How often a member calls those who could found a cluster without it. */
    static final long BEAT_NANOS = 250_000_000;

    /** How often a follower looks while it has nobody to call. It is also woken by a change in Raft or in its health. */
    private static final long REST_NANOS = 8 * BEAT_NANOS;

    /** The longest that a defeated node waits for the others to hear, while it may still hold a lease. */
    private static final long FAREWELL_NANOS = 2 * BEAT_NANOS;

    private static final String WAY_BACK = "; to join again, move its data directory aside and start it";

    /** @param asked the address, if this is an answer rather than the other node's own call */
    private record Received(HelloReply hello, @Nullable Peer asked) {}

    private final MembershipConfig config;
    private final MembershipActions actions;
    private final HelloCalls calls;
    private final WaitReasons waitReasons;
    private final Discovery discovery = new Discovery();
    private final FailureDetector failureDetector;
    private final Reconfiguration reconfiguration;
    private final KnownPeers knownPeers;
    private final DefeatedRival rival;
    private final List<Received> inbox = new ArrayList<>();

    private NodeRecord record;
    private Founding founding;
    private SeatTracker seatTracker = new SeatTracker();
    private @Nullable GracefulStop gracefulStop;

    private boolean dropped;
    private boolean stopped;

    /** Who is absent or joining, as this node last heard from the Raft leader, or saw as that. */
    private Notice leaderNotice = Notice.getDefaultInstance();

    private Notice posted = Notice.getDefaultInstance();
    private @Nullable String waiting;
    private String logged = "";
    private boolean mustAnnounce = true;
    private boolean mayStandFirst;

    /** When the node last changed its role: pledged, entered a cluster, was admitted or defeated, or started over. */
    private long sinceNanos;

    /** When a member was last in touch, or a joiner last had reason to think that its cluster exists. */
    private long contactNanos;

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
        this.knownPeers = new KnownPeers(config, calls, discovery);
        this.rival = new DefeatedRival(calls, actions);
        this.founding = new Founding(record, config, calls, discovery, now);
        this.sinceNanos = now;
        this.beatNanos = now;
        this.contactNanos = now;
    }

    public void greetedBy(HelloReply hello) {
        inbox.add(new Received(hello, null));
    }

    public void answered(Peer address, HelloReply answer) {
        boolean wasBrief = isBriefWith(address);
        calls.ended(address, answer, null);
        if (wasBrief && !isBriefWith(address)) {
            calls.now(address);
        }
        inbox.add(new Received(answer, address));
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
        gracefulStop = new GracefulStop(leave ? Wish.LEAVE : Wish.STOP, config, now);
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
    public Notice leaderNotice() {
        return leaderNotice;
    }

    /**
     * Applies the rules once.
     *
     * @param wallMillis used only to date a founding
     * @return when to step again if nothing happens first
     */
    public long step(long now, long wallMillis, Observation seen) {
        NodeRecord before = record;
        List<Received> batch = List.copyOf(inbox);
        inbox.clear();
        batch.forEach(heard -> hear(heard, seen, now));
        boolean onBeat = now - beatNanos >= 0;
        if (onBeat) {
            beatNanos = now + BEAT_NANOS;
        }
        if (stopped) {
            return beatNanos;
        }
        if (config.discovers()
                && discovery.beginIfDue((seen.inTouch() && !seen.raft().leading() ? 8 : 2) * BEAT_NANOS, now)) {
            actions.lookUp();
        }
        if (leads(seen)) {
            leaderNotice = reconfiguration.step(record, seen, wish(), now);
        } else {
            reconfiguration.notLeading();
        }
        // What it sees is of the cluster that it was in when the step began.
        if (record.cluster().equals(before.cluster())) {
            stepInRole(seen, now, wallMillis, onBeat);
        }
        greet(seen, now);
        if (!record.equals(before)) {
            beatNanos = now;
        } else if (onBeat && mayRest(seen)) {
            return now + REST_NANOS;
        }
        return beatNanos;
    }

    private boolean mayRest(Observation seen) {
        return wish() == Wish.STAY
                && !record.isDefeated()
                && seen.inTouch()
                && !seen.raft().leading()
                && seatTracker.possibleFounders().isEmpty()
                && !rival.isKnown();
    }

    private void stepInRole(Observation seen, long now, long wallMillis, boolean onBeat) {
        if (gracefulStop != null) {
            finishStopping(gracefulStop, seen, now);
        } else if (record.isDefeated()) {
            concede(now);
        } else if (record.cluster().isEmpty()) {
            foundOrEnter(seen, now, wallMillis);
        } else if (seen.shutOut()) {
            actions.enter(record);
        } else if (isMember()) {
            keepInTouch(seen, now, onBeat);
        } else {
            join(seen, now, onBeat);
        }
    }

    private void greet(Observation seen, long now) {
        if (stopped) {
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
            knownPeers.all(record, seen).forEach(calls::now);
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
        return (leads(seen) ? leaderNotice.toBuilder() : Notice.newBuilder())
                .setWish(wish())
                .addAllFound(record.cluster().isEmpty() ? founding.found() : discovery.addresses())
                .build();
    }

    private boolean leads(Observation seen) {
        return isMember() && seen.raft().leading() && !record.isDefeated();
    }

    private Wish wish() {
        if (gracefulStop != null) {
            return gracefulStop.wish();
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

    private void hear(Received heard, Observation seen, long now) {
        HelloReply hello = heard.hello();
        versionRefusal(heard).ifPresent(why -> stop(id() + " cannot take part: " + why));
        // The sender of a brief hello to a stranger calls again in full.
        if (stopped || record.isDefeated() || (hello.getBrief() && !isFellow(hello))) {
            return;
        }
        boolean applies = heard.asked() == null
                && hello.getNotice().getWish() == Wish.JOIN
                && (isFellow(hello) || (Hellos.isEmpty(hello) && hello.getName().equals(config.name())));
        if (applies && seen.raft().leading()) {
            reconfiguration.applied(hello, now);
        }
        if (record.cluster().isEmpty()) {
            founding.heard(hello, Hellos.isEmpty(hello) ? hello : own(seen), now);
            if (heard.asked() == null) {
                founding.greetedBy(hello, now);
            }
        } else if (isFellow(hello)) {
            hearFellow(heard, seen, now);
        } else if (!Hellos.isEmpty(hello)) {
            meet(hello, seen, now);
        }
    }

    /** Spares the cluster a member that would stop at the first entry. Only a Raft leader's version cannot lag. */
    private Optional<String> versionRefusal(Received heard) {
        HelloReply hello = heard.hello();
        int version = hello.getClusterVersion();
        boolean ours = record.cluster().isEmpty()
                ? heard.asked() != null && hello.getName().equals(config.name())
                : isFellow(hello);
        boolean certain = version > Versions.CURRENT || (version > 0 && hello.getMembersCount() > 0);
        return ours && certain && !Hellos.isDefeated(hello) ? Versions.refusal(version) : Optional.empty();
    }

    private void hearFellow(Received heard, Observation seen, long now) {
        HelloReply hello = heard.hello();
        if (Hellos.isDefeated(hello)) {
            lose(hello.getDefeat(), seen, now);
            return;
        }
        if (heard.asked() == null) {
            knownPeers.calledBy(hello);
        }
        seatTracker.heard(hello);
        failureDetector.heard(hello, seen.members());
        if (hello.getNotice().getLeading()
                && hello.getTerm() >= seen.term()
                && !seen.raft().leading()) {
            leaderNotice = hello.getNotice();
            failureDetector.told(leaderNotice, now);
        }
        if (hello.getMembersCount() > 0 && gracefulStop == null) {
            findSelfAmongMembers(heard, seen, now);
        }
    }

    /** A Raft leader of an earlier term, or one that spoke before this node joined, would not list it either. */
    private void findSelfAmongMembers(Received heard, Observation seen, long now) {
        HelloReply hello = heard.hello();
        Peer asked = heard.asked();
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
        advanceTo(record.asAdmitted(), now);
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
            rival.heard(other, now);
        }
    }

    private void lose(Defeat defeat, Observation seen, long now) {
        if (!record.admitted()) {
            startOver(now);
            return;
        }
        save(record.defeatedBy(defeat, seen.state().token()), now);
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

    private void foundOrEnter(Observation seen, long now, long wallMillis) {
        Founding.Decision decision = founding.step(record, own(seen), now);
        if (decision instanceof Founding.Wait wait) {
            waitBecause(wait.why(), now);
        } else if (decision instanceof Founding.Pledge pledge) {
            save(record.pledgedTo(pledge.founders(), wallMillis), now);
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
        advanceTo(entered, now);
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
        List<Peer> known = knownPeers.all(record, seen);
        Peer leader = knownPeers.raftLeaderOf(record.cluster(), known).orElse(null);
        if (onBeat && (leader == null || calls.foundOtherThan(record.cluster(), leader))) {
            calls.nextOf(known, now);
        }
        if (leader != null) {
            calls.every(calls.hasNewsSince(sinceNanos, leader) ? BEAT_NANOS : 0, leader, now);
            waitBecause(waitReasons.forAdmission(leader, record.peer(), record.cluster()), now);
        } else {
            waitBecause(waitReasons.forElection(Seats.current(record.seats()), record.cluster(), false), now);
        }
        if (record.admitted()
                || leader != null
                || !known.stream().allMatch(peer -> knownPeers.isNoMemberOf(record.cluster(), peer))) {
            contactNanos = now;
        } else if (now - contactNanos > (config.discovers() ? Discovery.MEMORY_NANOS : 2 * config.leaseNanos())) {
            startOver(now);
        }
    }

    /** A node that was never a member has nothing to lose. */
    private void startOver(long now) {
        actions.warn("the cluster that it was joining is gone, so it starts again empty");
        actions.startOver(record.emptied());
        advanceTo(record.emptied(), now);
        founding = new Founding(record, config, calls, discovery, now);
        seatTracker = new SeatTracker();
        leaderNotice = Notice.getDefaultInstance();
    }

    private void keepInTouch(Observation seen, long now, boolean onBeat) {
        hastenFirstElection(seen);
        if (seen.inTouch()) {
            contactNanos = now;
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
            knownPeers.missing(record, seen, leaderNotice).forEach(peer -> calls.every(2 * BEAT_NANOS, peer, now));
        } else if (leader != null && leaderNotice.getAbsenteesCount() + leaderNotice.getApplicantsCount() > 0) {
            calls.every(8 * BEAT_NANOS, leader, now);
        }
        rival.step(seen, now);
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

    /** Asks one node at a time, since thirty without a leader must not all keep greeting one another. */
    private void seekMajority(Observation seen, long now) {
        List<Peer> known = knownPeers.all(record, seen);
        calls.nextOf(known, now);
        // Only the Raft leader can say that this node is out.
        knownPeers.raftLeaderOf(record.cluster(), known).ifPresent(leader -> calls.every(4 * BEAT_NANOS, leader, now));
        waiting = null;
        if (now - contactNanos > Math.min(config.leaseNanos(), 8 * BEAT_NANOS)) {
            waitReasons.forMajority(seen, record.cluster()).ifPresent(why -> waitBecause(why, now));
        }
    }

    private void finishStopping(GracefulStop stopping, Observation seen, long now) {
        if (isMember() && !record.isDefeated()) {
            Optional<String> outcome = stopping.step(own(seen), seen, calls, config.floor(record.origin()), now);
            if (outcome.isEmpty()) {
                return;
            }
            if (stopping.wish() == Wish.LEAVE) {
                actions.log(outcome.get());
            }
        }
        stopped = true;
        actions.departed();
    }

    private void save(NodeRecord next, long now) {
        actions.save(next);
        advanceTo(next, now);
    }

    private void advanceTo(NodeRecord saved, long now) {
        record = saved;
        sinceNanos = now;
        contactNanos = now;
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
        if (!stopped) {
            stopped = true;
            actions.stop(why);
        }
    }

    private String id() {
        return record.peer().getId();
    }
}
