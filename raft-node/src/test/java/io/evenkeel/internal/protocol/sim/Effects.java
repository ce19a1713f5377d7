package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out what one core decides, in the simulated world, and shows it to the observers. */
final class Effects implements Actions {
    private final World world;
    private final Node node;
    private final Machine machine;
    private final Map<String, Turn> turns = new TreeMap<>();

    Effects(World world, Node node) {
        this.world = world;
        this.node = node;
        this.machine = node.machine;
    }

    /** This process's current or last turn at that job. */
    @Nullable
    Turn turn(String job) {
        return turns.get(job);
    }

    Collection<Turn> turns() {
        return turns.values();
    }

    @Override
    public void send(Peer to, PeerRequest request) {
        world.observers.sent(node, to, request);
        Machine other = world.answering(to);
        if (!other.answersRequests) {
            return;
        }
        world.network.send(
                machine,
                other,
                "request",
                receiver -> receiver.post(core -> core.requested(
                        machine.peer,
                        request,
                        reply -> world.network.send(
                                other, machine, "reply", asker -> asker.post(own -> own.replied(other.peer, reply))))));
    }

    @Override
    public void forward(Peer raftLeader, Proposal proposal, Consumer<Boolean> committed) {
        world.observers.proposed(node, proposal.getCommandsList());
        Machine leader = world.answering(raftLeader);
        Consumer<Boolean> once = once(committed);
        world.network.send(
                machine,
                leader,
                "proposal",
                receiver -> receiver.post(core -> core.submit(proposal, outcomes -> {
                    if (world.network.carries(leader, machine)) {
                        world.agenda.after(world.network.latency(), () -> once.accept(outcomes.isPresent()));
                    }
                })));
        world.agenda.after(node.timing.leaseNanos() + 2 * node.timing.roundLeadNanos(), () -> once.accept(false));
    }

    @Override
    public void append(Entry entry, Consumer<Optional<List<Outcome>>> outcomes) {
        world.observers.appended(node, entry);
        Term term = node.role.term();
        if (term == null) {
            once(outcomes).accept(Optional.empty());
        } else {
            term.append(entry, once(outcomes));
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
    public void damaged(String why) {
        if (!node.replica.isSpoilt()) {
            throw new Violation("equal digests", machine + " is sound, but says that " + why);
        }
        world.exit(machine, "is damaged: " + why);
    }

    @Override
    public void takeSample(Duration patience, Consumer<Sample> sample) {
        double load = machine.load + (machine.noise == 0 ? 0 : world.random.nextDouble(-machine.noise, machine.noise));
        Sample.Builder reading = Sample.newBuilder().putAllJobCosts(machine.costs);
        machine.starvedNanos.ifPresent(since -> reading.setStarvedMillis((world.now() - since) / 1_000_000));

        once(sample).accept((Double.isNaN(load) ? reading.setProblem("unreadable") : reading.setLoad(load)).build());
    }

    @Override
    public void elected(Lease lease) {
        Turn begun = new Turn(world, node, lease);
        world.observers.elected(begun);
        world.turns.add(begun);
        turns.put(lease.job(), begun);
        begun.begin();
    }

    @Override
    public void drain(Lease lease, Departure departure, Runnable drained) {
        world.observers.draining(node, lease, departure);
        turns.get(lease.job()).drain(drained);
    }

    @Override
    public void revoked(Lease lease, Ending ending, Runnable stopped) {
        world.observers.revoked(node, lease, ending);
        turns.get(lease.job()).revoke(ending, stopped);
    }

    /** The first value reaches the callback, on the core's thread. */
    private <T> Consumer<T> once(Consumer<T> callback) {
        boolean[] called = {false};
        return value -> {
            if (!called[0]) {
                called[0] = true;
                node.post(core -> callback.accept(value));
            }
        };
    }
}
