package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.Timing;
import org.jspecify.annotations.Nullable;

/** What one process believes about Raft, and its election timer, which behaves as Ratis's does. */
final class Role {
    private final World world;
    private final Node node;
    private final Timing timing;
    private @Nullable Term term;
    private @Nullable Machine leader;
    private RaftView following = RaftView.following(0, null);
    private long termNumber;
    private boolean stopped;
    private long heardNanos;
    private long asideUntil;

    Role(World world, Node node) {
        this.world = world;
        this.node = node;
        this.timing = node.timing;
        this.heardNanos = world.now() - timing.electionMinNanos();
        sleep();
    }

    /** The term that this process believes it leads. */
    @Nullable
    Term term() {
        return term;
    }

    @Nullable
    Machine leader() {
        return leader;
    }

    RaftView view() {
        return term != null && term.isReady() ? term.view() : following;
    }

    /** Whether it would refuse a pre-vote. */
    boolean isLoyal() {
        return term != null || (leader != null && world.now() - heardNanos < timing.electionMinNanos());
    }

    void lead(Term won) {
        term = won;
        termNumber = won.number;
        know(node.machine);
        won.begin();
    }

    /** @param untilNanos a follower does not time out while it is writing what it was sent */
    void heard(Term from, long untilNanos) {
        heardNanos = untilNanos;
        if (leader != from.leader.machine || termNumber != from.number) {
            stepDown();
            termNumber = from.number;
            know(from.leader.machine);
        }
    }

    boolean follows(Term other) {
        return termNumber == other.number;
    }

    void stop() {
        stopped = true;
        stepDown();
    }

    boolean hasStopped() {
        return stopped;
    }

    void heardOfElection() {
        heardNanos = world.now();
        stepDown();
    }

    void stepDown() {
        if (term != null) {
            term.end();
            term = null;
        }
        know(null);
    }

    private void know(@Nullable Machine machine) {
        if (leader != machine) {
            leader = machine;
            following = RaftView.following(termNumber, machine == null ? null : machine.id);
            node.wake();
        }
    }

    private void sleep() {
        long timeoutNanos = world.random.nextLong(timing.electionMinNanos(), timing.electionMaxNanos());
        world.agenda.after(timeoutNanos, () -> {
            if (node.isFrozen()) {
                node.whenAwake(this::sleep);
            } else if (node.isAlive() && !stopped) {
                check(timeoutNanos);
                sleep();
            }
        });
    }

    private void check(long timeoutNanos) {
        if (term != null) {
            if (term.givesUpAfter(timing.electionMaxNanos())) {
                world.count(node.machine, "Raft leader stepped down");
                asideUntil = world.now() + timing.leaseNanos() / 2;
                stepDown();
            }
        } else if (world.now() - heardNanos >= timeoutNanos && world.now() >= asideUntil) {
            know(null);
            world.raft.campaign(node, false);
        }
    }
}
