package io.evenkeel.internal.protocol.sim;

import java.util.List;

/** A Raft leader's calls to one follower, one at a time: entries, a snapshot or a heartbeat. */
final class Feed {
    private static final int MAX_LAG_ENTRIES = 16;

    final Machine follower;

    private final World world;
    private final Term term;
    private final Node leader;
    private final long heartbeatNanos;
    private final Alarm call;
    private boolean answering;
    private boolean writing;
    private boolean ended;
    private long answeredNanos;
    private int matched;
    private int announced;

    Feed(World world, Term term, Machine follower) {
        this.world = world;
        this.term = term;
        this.leader = term.leader;
        this.follower = follower;
        this.heartbeatNanos = leader.timing.heartbeatNanos();
        this.answeredNanos = world.now();
        this.call = new Alarm(world.agenda, this::call);
        hurry();
    }

    int matched() {
        return matched;
    }

    long silentNanos() {
        return world.now() - answeredNanos;
    }

    boolean isLive() {
        return answering
                && silentNanos() < 3 * heartbeatNanos
                && (!term.isCurrent() || world.log.committed() - matched <= MAX_LAG_ENTRIES);
    }

    boolean endUnlessIn(List<Machine> members) {
        ended = !members.contains(follower);
        return ended;
    }

    void announce(Logged logged) {
        if (logged.entry != null) {
            announced = logged.index;
            hurry();
        }
    }

    void hurry() {
        if (!writing) {
            call.noLaterThan(world.now() + world.network.latency());
        }
    }

    private void call() {
        if (ended || !term.isCurrent()) {
            return;
        }
        Node node = follower.node;
        if (leader.isFrozen() || !follower.isAwake() || !world.network.carries(leader.machine, follower)) {
            // A closed port fails at once; anything else is just silence.
            setAnswering(answering && (node != null || leader.isFrozen()));
            call.noLaterThan(world.now() + heartbeatNanos / 2);
            return;
        }
        if (follower.diskStalledUntil > world.now() && !node.role.follows(term)) {
            // It cannot write the new term down, and so never learns who leads.
            node.role.heardOfElection();
            call.noLaterThan(follower.diskStalledUntil);
            return;
        }
        int last = world.log.last();
        int committed = world.log.committed();
        if (follower.stored >= last) {
            node.role.heard(term, world.now());
            answer(node, last, committed);
            return;
        }
        boolean purged = committed - follower.stored > world.entriesPerSnapshot;
        byte[] snapshot = purged && world.hasOwnStates ? world.log.snapshot() : null;

        long writtenNanos = follower.writeEnds(world.now(), world.random);
        node.role.heard(term, writtenNanos);
        writing = true;
        world.agenda.at(writtenNanos, () -> {
            writing = false;
            if (!term.isCurrent() || !node.isAlive() || !follower.isAwake()) {
                hurry();
                return;
            }
            follower.stored = purged ? committed : last;
            if (purged) {
                node.replica.install(committed, snapshot);
            }
            answer(node, follower.stored, committed);
        });
    }

    private void answer(Node node, int stored, int committed) {
        node.replica.learn(Math.min(committed, stored));
        if (world.network.carries(follower, leader.machine) && !leader.isFrozen()) {
            answeredNanos = world.now();
            setAnswering(true);
            if (matched < stored) {
                matched = stored;
                term.advance();
            }
        }
        if (stored < world.log.last() || committed < announced) {
            hurry();
        } else {
            call.noLaterThan(world.now() + heartbeatNanos + heartbeatNanos / 16);
        }
    }

    private void setAnswering(boolean answered) {
        if (answering != answered) {
            answering = answered;
            leader.wake();
        }
    }
}
