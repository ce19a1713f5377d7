package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One process's time as Raft leader. Once another is elected, it takes writes that go nowhere until it finds out. */
final class Term {
    private record Waiter(int index, Consumer<Optional<List<Outcome>>> answer) {}

    final Node leader;
    final long number;

    private final World world;
    private final List<Feed> feeds = new ArrayList<>();
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private final Runnable advance = this::advance;
    private final int firstIndex;
    private @Nullable Machine transferTarget;
    private long askedNanos;
    private long transferEnds;
    private @Nullable RaftView view;
    private int viewLive;

    Term(World world, Node leader, long number) {
        this.number = number;
        this.world = world;
        this.leader = leader;
        this.firstIndex = world.log.last() + 1;
    }

    void begin() {
        reconfigured();
        write(null);
    }

    void end() {
        world.raft.ended(this);
        waiters.forEach(waiter -> waiter.answer().accept(Optional.empty()));
        waiters.clear();
    }

    boolean isCurrent() {
        return world.raft.term() == this;
    }

    boolean isReady() {
        return leader.replica.applied() >= firstIndex;
    }

    void reconfigured() {
        List<Machine> members = world.raft.members();
        feeds.removeIf(feed -> feed.endUnlessIn(members));
        for (Machine member : members) {
            if (member != leader.machine && feeds.stream().noneMatch(feed -> feed.follower == member)) {
                feeds.add(new Feed(world, this, member));
            }
        }
        view = null;
        leader.wake();
        if (!members.contains(leader.machine)) {
            leader.role.stepDown();
        }
    }

    void append(Entry entry, Consumer<Optional<List<Outcome>>> answer) {
        askedNanos = world.now();
        if (world.now() < transferEnds) {
            world.count(null, "write refused during a transfer");
            answer.accept(Optional.empty());
        } else if (isCurrent()) {
            long wallMillis = leader.machine.wallMillis(world.now());
            waiters.add(
                    new Waiter(write(entry.toBuilder().setWallMillis(wallMillis).build()), answer));
        } else {
            waiters.add(new Waiter(Integer.MAX_VALUE, answer));
        }
    }

    private int write(@Nullable Entry entry) {
        int index = world.log.append(entry, leader).index;
        world.agenda.at(leader.machine.writeEnds(world.now(), world.random), () -> {
            if (isCurrent()) {
                leader.machine.stored = Math.max(leader.machine.stored, index);
                leader.whenAwake(advance);
            }
        });
        feeds.forEach(Feed::hurry);
        return index;
    }

    /** As in Ratis, a commit needs the leader's own disk as well as a majority. */
    void advance() {
        if (!isCurrent()) {
            return;
        }
        for (int index = leader.machine.stored; index >= firstIndex && index > world.log.committed(); index--) {
            int copies = 1;
            for (Feed feed : feeds) {
                copies += feed.matched() >= index ? 1 : 0;
            }
            if (2 * copies > feeds.size() + 1) {
                world.log.commitThrough(index);
                leader.replica.learn(index);
            }
        }
        urgeTarget();
        if (ownDiskLags()) {
            leader.wake();
        }
    }

    private boolean ownDiskLags() {
        int ahead = 0;
        for (Feed feed : feeds) {
            ahead += feed.matched() > leader.machine.stored ? 1 : 0;
        }
        return 2 * ahead > feeds.size() + 1;
    }

    void applied(Logged logged) {
        while (!waiters.isEmpty() && waiters.peek().index() <= logged.index) {
            waiters.remove().answer().accept(Optional.of(logged.outcomes));
        }
        feeds.forEach(feed -> feed.announce(logged));
    }

    /** Blocks writes until the target has taken over or the time is up. */
    void transferTo(String id) {
        for (Feed feed : feeds) {
            if (feed.follower.id.equals(id) && world.now() >= transferEnds) {
                transferTarget = feed.follower;
                transferEnds = world.now() + leader.timing.transferNanos();
                urgeTarget();
            }
        }
    }

    private void urgeTarget() {
        Machine target = transferTarget;
        if (target != null && isCurrent() && world.now() < transferEnds && target.stored == world.log.last()) {
            transferTarget = null;
            long delayNanos = world.takeTransferDelay();
            world.agenda.after(
                    delayNanos,
                    () -> world.network.send(leader.machine, target, "transfer", node -> {
                        if (isCurrent()) {
                            world.raft.campaign(node, true);
                        }
                    }));
        }
    }

    /** Ratis looks for its majority only when it has had nothing to write for that long. */
    boolean givesUpAfter(long nanos) {
        return world.now() - askedNanos >= nanos && !heardMajorityWithin(nanos);
    }

    private boolean heardMajorityWithin(long nanos) {
        int heard = 1;
        for (Feed feed : feeds) {
            heard += feed.silentNanos() < nanos ? 1 : 0;
        }
        return 2 * heard > feeds.size() + 1;
    }

    RaftView view() {
        int live = 0;
        for (Feed feed : feeds) {
            live |= feed.isLive() ? 1 << feed.follower.slot : 0;
        }
        if (view == null || live != viewLive || view.ownDiskLags() != ownDiskLags()) {
            Set<String> ids = new LinkedHashSet<>();
            List<Peer> peers = new ArrayList<>(List.of(leader.machine.peer));
            for (Feed feed : feeds) {
                peers.add(feed.follower.peer);
                if (feed.isLive()) {
                    ids.add(feed.follower.id);
                }
            }
            view = new RaftView(
                    number, leader.machine.id, true, Collections.unmodifiableSet(ids), peers, ownDiskLags());
            viewLive = live;
        }
        return view;
    }
}
