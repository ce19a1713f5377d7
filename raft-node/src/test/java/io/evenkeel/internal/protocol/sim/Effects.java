package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out what one core decides, in the simulated world, and shows it to the observers. */
final class Effects implements Actions {
    private final World world;
    private final Node node;
    private final Machine machine;
    private @Nullable Shift shift;

    Effects(World world, Node node) {
        this.world = world;
        this.node = node;
        this.machine = node.machine;
    }

    /** This process's current or last turn. */
    @Nullable
    Shift shift() {
        return shift;
    }

    @Override
    public void propose(long number, Entry entry) {
        world.observers.proposed(node, entry);
        Call call = new Call(number);
        Machine leader = node.role.leader();
        if (leader == null || leader.node == null) {
            call.accept(false);
        } else {
            world.network.send(machine, leader, "proposal", receiver -> call.forward(receiver, entry));
        }
        if (leader != machine) {
            world.agenda.after(node.timing.leaseNanos(), () -> call.accept(false));
        }
    }

    private final class Call implements Consumer<Boolean> {
        private final long number;
        private boolean ended;

        Call(long number) {
            this.number = number;
        }

        void forward(Node receiver, Entry entry) {
            // A late one can find any later Raft leader, which is harsher than the real transport.
            Term term = receiver.role.term() == null ? world.raft.term() : receiver.role.term();
            if (term == null || term.leader.isFrozen() || !world.network.carries(machine, term.leader.machine)) {
                accept(false);
                return;
            }
            term.append(entry, committed -> {
                if (world.network.carries(term.leader.machine, machine)) {
                    accept(committed);
                }
            });
        }

        @Override
        public void accept(Boolean committed) {
            if (!ended) {
                ended = true;
                node.post(core -> core.proposalEnded(number, committed));
            }
        }
    }

    @Override
    public void offer(String successor, Release release) {
        world.observers.offered(node, successor, release);
        for (Machine member : world.raft.members()) {
            if (member.id.equals(successor)) {
                world.network.send(machine, member, "offer", receiver -> receiver.post(core -> core.offered(release)));
            }
        }
    }

    @Override
    public void transferRaftLeadership(String target) {
        world.observers.transferring(node, target);
        Term term = node.role.term();
        if (term != null) {
            term.transferTo(target);
        }
    }

    @Override
    public void giveUpRaftLeadership() {
        world.count(node.machine, "Raft leader gave up");
        node.role.stepDown();
    }

    @Override
    public void takeSample(Duration patience) {
        Sample sample = Double.isNaN(machine.load)
                ? Sample.newBuilder().setProblem("unreadable").build()
                : Sample.newBuilder().setLoad(machine.load).build();
        node.post(core -> core.sampled(sample));
    }

    @Override
    public void report(Sample sample) {
        world.reports++;
        Machine leader = node.role.leader();
        if (leader != null) {
            world.network.send(machine, leader, "sample", receiver -> receiver.leave(core -> core.reported(sample)));
        }
    }

    @Override
    public void elected(Lease lease) {
        Shift begun = new Shift(world, node, lease);
        world.observers.elected(begun);
        world.shifts.add(begun);
        shift = begun;
        begun.begin();
    }

    @Override
    public void drain(long token, Departure departure) {
        world.observers.draining(node, token, departure);
        shift.drain();
    }

    @Override
    public void revoked(long token, Ending ending) {
        world.observers.revoked(node, token, ending);
        shift.revoke(ending);
    }
}
