package io.evenkeel.internal.protocol.membership;

import static io.evenkeel.internal.protocol.membership.Hosts.MILLI;
import static io.evenkeel.internal.protocol.membership.Hosts.SECOND;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Peer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's Raft server, with only what bears on members. A change takes time, as in Ratis: a joiner catches up, the
 * old and new members vote jointly, and then the new alone. A deposed leader goes on believing for a while.
 */
final class ModelRaft {
    private static final long TICK_NANOS = 100 * MILLI;
    private static final long TIMEOUT_NANOS = 400 * MILLI;

    /** The last entry, with all that the log says up to there. {@code previous} is empty unless the vote is joint. */
    record Log(long term, long index, List<Peer> members, List<Peer> previous, List<Peer> removed) {
        static final Log EMPTY = new Log(0, -1, List.of(), List.of(), List.of());
        static final Comparator<Log> NEWER = Comparator.comparingLong(Log::term).thenComparingLong(Log::index);
    }

    private record Change(List<Peer> wanted, long beganNanos, Consumer<Boolean> ended) {}

    private final Hosts hosts;
    private final Host host;
    private boolean open;
    private boolean shutOut;
    private boolean leading;
    private @Nullable Peer leader;
    private @Nullable Change change;
    private Log committed = Log.EMPTY;
    private Set<String> live = Set.of();
    private @Nullable Long heardNanos;
    private long standNanos;
    private long appendedNanos;
    private long tick;

    ModelRaft(Hosts hosts, Host host) {
        this.hosts = hosts;
        this.host = host;
    }

    void open() {
        open = true;
        shutOut = false;
        heardNanos = null;
        if (log().index() < 0 && !host.record().founders().isEmpty()) {
            host.directory.log = new Log(0, 0, host.record().founders(), List.of(), List.of());
        }
        resetTimer();
        tickSoon(++tick);
    }

    void discard() {
        open = false;
        shutOut = false;
        leader = null;
        heardNanos = null;
        committed = Log.EMPTY;
        host.directory.log = Log.EMPTY;
        host.directory.term = 0;
    }

    List<Peer> members() {
        return log().members();
    }

    List<Peer> removed() {
        return committed.removed();
    }

    boolean hasMajority() {
        return isReady() && hosts.now - lastHeardNanos() <= TICK_NANOS;
    }

    boolean isInTouch() {
        return hosts.now - lastHeardNanos() < Hosts.LEASE.toNanos() && Peers.includes(committed.members(), self());
    }

    RaftView view() {
        boolean settled = log().previous().isEmpty()
                && log().members().equals(committed.members())
                && committed.previous().isEmpty();
        return isReady()
                ? new RaftView(term(), host.id(), true, live, settled ? members() : List.of(), false)
                : RaftView.following(term(), leader == null ? null : leader.getId());
    }

    Observation observe(Observation.Replicated state) {
        Peer known = leader != null && Peers.includes(members(), leader) ? leader : null;
        return new Observation(known, view(), members(), shutOut, isInTouch(), state);
    }

    void reconfigure(List<Peer> expected, List<Peer> wanted, Consumer<Boolean> ended) {
        if (change == null && view().members().equals(expected)) {
            List<Peer> sorted =
                    wanted.stream().sorted(Comparator.comparing(Peer::getId)).toList();
            change = new Change(sorted, hosts.now, ended);
        } else {
            ended.accept(false);
        }
    }

    /** An operator's removal, through the Raft leader. */
    void remove(Peer peer) {
        host.note("is told to remove " + peer.getId());
        List<Peer> removed =
                Stream.concat(log().removed().stream(), Stream.of(peer)).toList();
        host.directory.log = new Log(term(), log().index() + 1, members(), log().previous(), removed);
    }

    void transferTo(Peer target) {
        if (hasMajority() && host.isRunning() && change == null) {
            reach(List.of(target)).forEach(other -> other.stand(true));
        }
    }

    void standSoon() {
        standNanos = hosts.now;
    }

    private void tickSoon(long life) {
        hosts.after(TICK_NANOS, () -> {
            if (host.isRunning() && open && life == tick) {
                if (leading) {
                    lead();
                } else if (hosts.now >= standNanos) {
                    timeOut();
                }
                tickSoon(life);
            }
        });
    }

    private void timeOut() {
        leader = null;
        resetTimer();
        if (Peers.includes(members(), self())) {
            stand(false);
        } else if (heardNanos != null) {
            host.note("is shut out");
            open = false;
            shutOut = true;
        }
    }

    private void stand(boolean forced) {
        List<ModelRaft> voters = reach(voters()).stream()
                .filter(voter -> forced || hosts.now - voter.lastHeardNanos() >= TIMEOUT_NANOS)
                .filter(voter -> Log.NEWER.compare(voter.log(), log()) <= 0)
                .toList();
        if (isMajority(voters)) {
            long term = 1
                    + Math.max(
                            term(),
                            voters.stream().mapToLong(ModelRaft::term).max().orElse(0));
            voters.forEach(voter -> voter.follow(term, null));
            host.note("leads Raft in term " + term);
            hosts.checks.elected(host);
            host.directory.term = term;
            leading = true;
            leader = self();
            live = Set.of();
            heardNanos = hosts.now;
            append(members(), log().previous());
        }
    }

    private void lead() {
        List<Peer> joiners = change == null ? List.of() : change.wanted();
        List<ModelRaft> followers = reach(
                Stream.concat(voters().stream(), joiners.stream()).distinct().toList());
        if (followers.stream().anyMatch(follower -> follower.term() > term())) {
            follow(followers.stream().mapToLong(ModelRaft::term).max().orElseThrow(), null);
            return;
        }
        if (isMajority(followers)) {
            committed = log();
            heardNanos = hosts.now;
        } else if (hosts.now - lastHeardNanos() > 2 * TIMEOUT_NANOS) {
            follow(term(), null);
            return;
        }
        for (ModelRaft follower : followers) {
            follower.follow(term(), self());
            follower.host.directory.log = log();
            follower.committed = committed;
            follower.heardNanos = hosts.now;
        }
        live = followers.stream()
                .map(ModelRaft::self)
                .filter(peer -> Peers.includes(members(), peer))
                .filter(peer -> log().previous().isEmpty() || Peers.includes(log().previous(), peer))
                .map(Peer::getId)
                .collect(Collectors.toSet());
        if (committed.equals(log()) && hosts.now - appendedNanos >= hosts.changeNanos / 2) {
            advanceChange();
        }
    }

    private void advanceChange() {
        if (!log().previous().isEmpty()) {
            append(members(), List.of());
        } else if (!Peers.includes(members(), self())) {
            follow(term(), null);
        } else if (change != null && change.wanted().equals(members())) {
            endChange(true);
        } else if (change != null) {
            List<Peer> joiners = new ArrayList<>(change.wanted());
            joiners.removeAll(members());
            boolean answer = reach(joiners).size() == joiners.size();
            long tookNanos = hosts.now - change.beganNanos();
            if (answer && (joiners.isEmpty() || tookNanos >= hosts.changeNanos)) {
                append(change.wanted(), members());
            } else if (!answer && tookNanos > 2 * SECOND) {
                endChange(false);
            }
        }
    }

    private void append(List<Peer> members, List<Peer> previous) {
        host.directory.log = new Log(term(), log().index() + 1, members, previous, log().removed());
        appendedNanos = hosts.now;
    }

    private void follow(long term, @Nullable Peer newLeader) {
        host.directory.term = term;
        leading = false;
        leader = newLeader;
        endChange(false);
        resetTimer();
    }

    private void endChange(boolean done) {
        Optional.ofNullable(change).ifPresent(ended -> ended.ended().accept(done));
        change = null;
    }

    private boolean isMajority(List<ModelRaft> others) {
        List<Peer> backers = Stream.concat(Stream.of(this), others.stream())
                .map(ModelRaft::self)
                .toList();
        return Stream.of(members(), log().previous())
                .allMatch(voters -> voters.isEmpty()
                        || 2 * voters.stream().filter(backers::contains).count() > voters.size());
    }

    private List<Peer> voters() {
        return Stream.concat(members().stream(), log().previous().stream())
                .distinct()
                .toList();
    }

    private List<ModelRaft> reach(List<Peer> peers) {
        return peers.stream()
                .filter(peer -> hosts.carries(host.address(), peer.getAddress()))
                .flatMap(peer ->
                        hosts
                                .at(peer.getAddress())
                                .filter(there -> Peers.same(there.record().peer(), peer))
                                .stream())
                .filter(there -> there.raft.open
                        && !there.equals(host)
                        && there.cluster().equals(host.cluster()))
                .map(there -> there.raft)
                .toList();
    }

    private void resetTimer() {
        standNanos = hosts.now + TIMEOUT_NANOS + hosts.random.nextLong(TIMEOUT_NANOS);
    }

    private boolean isReady() {
        return leading && committed.term() == term();
    }

    private long lastHeardNanos() {
        return heardNanos == null ? -100 * SECOND : heardNanos;
    }

    private Peer self() {
        return host.record().peer();
    }

    private Log log() {
        return host.directory.log;
    }

    private long term() {
        return host.directory.term;
    }
}
