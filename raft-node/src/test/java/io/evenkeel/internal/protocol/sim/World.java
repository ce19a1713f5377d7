package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything in one run. The safety checkers watch every world, whether a story or chance drives it. */
final class World {
    /** The default failover-timeout. The core has no other unit of time, so runs vary the rest against it. */
    static final long LEASE = 2_000_000_000L;

    static final int SEEDS_PER_OWN_STATES = 32;

    final long seed;
    final SplittableRandom random;
    final Agenda agenda = new Agenda();
    final Observers observers = new Observers();
    final List<Machine> machines = new ArrayList<>();
    final List<Turn> turns = new ArrayList<>();
    final Map<String, Long> counts = new HashMap<>();
    /** Whether each node runs a state machine of its own, through real snapshots. */
    final boolean hasOwnStates;

    final Network network;
    final Log log;
    final Raft raft;
    final Operator operator;

    int entriesPerSnapshot = 1_000;
    long steps;

    private final @Nullable Timeline timeline;
    private long troubledUntil;
    private int transfersToDelay;
    private long transferDelayNanos;

    private World(long seed, boolean recorded) {
        this.seed = seed;
        this.random = new SplittableRandom(seed);
        this.hasOwnStates = seed % SEEDS_PER_OWN_STATES == 0;
        this.network = new Network(this);
        this.log = new Log(this);
        this.raft = new Raft(this);
        this.operator = new Operator(this);
        this.timeline = recorded ? new Timeline(agenda) : null;
        if (timeline != null) {
            observers.add(timeline);
        }
        observers.add(new OneLease(this));
        observers.add(new GrowingTokens(this));
        observers.add(new CallbackOrder(this));
        observers.add(new ReleaseAfterStop(this));
        observers.add(new EndedStaysEnded());
        observers.add(new EqualDigests());
    }

    /** Runs a script. If it fails, runs it again to say how. */
    static World play(long seed, Consumer<World> script) {
        World world = new World(seed, false);
        try {
            script.accept(world);
            return world;
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                    "seed " + seed + ": " + oneLine(failure) + "\n" + timelineOf(seed, script), failure);
        }
    }

    private static String oneLine(Throwable failure) {
        String message = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
        return message.strip().replaceAll("\\s+", " ");
    }

    static String timelineOf(long seed, Consumer<World> script) {
        World world = new World(seed, true);
        try {
            script.accept(world);
        } catch (AssertionError | RuntimeException failure) {
            world.note(null, () -> "FAILED: " + oneLine(failure));
        }
        return String.valueOf(world.timeline);
    }

    long now() {
        return agenda.now();
    }

    void run(long nanos) {
        agenda.runUntil(() -> false, now() + nanos);
    }

    /** Whoever has that peer's address: the node itself while it runs, or else one that has replaced it. */
    Machine answering(Peer peer) {
        Machine found = null;
        for (Machine machine : machines) {
            if (machine.id.equals(peer.getId()) && (found == null || found.node == null || !found.peer.equals(peer))) {
                found = machine;
            }
        }
        return found;
    }

    @Nullable
    Turn leader() {
        return leader(Jobs.DEFAULT);
    }

    /** The turn whose lease is valid now. */
    @Nullable
    Turn leader(String job) {
        for (int i = turns.size() - 1; i >= 0; i--) {
            if (turns.get(i).isValid()
                    && turns.get(i).node.isAlive()
                    && turns.get(i).job.equals(job)) {
                return turns.get(i);
            }
        }
        return null;
    }

    Machine newMachine(String id, Timing timing) {
        Machine machine = new Machine(machines.size(), id, timing);
        machines.add(machine);
        return machine;
    }

    /** Makes the machines so far a cluster whose log opens with those replicated settings. None is started. */
    void found(Map<String, String> settings) {
        if (!settings.isEmpty()) {
            Command.Builder set = Command.newBuilder()
                    .setSetSettings(SetSettings.newBuilder()
                            .putAllSettings(settings)
                            .setRevision(Revision.newBuilder().setNumber(1)));
            log.commitThrough(log.append(Entry.newBuilder().addCommands(set).build(), null).index);
            machines.forEach(machine -> machine.stored = log.last());
            note(null, () -> "settings " + settings);
        }
        raft.found(machines);
    }

    void start(Machine machine) {
        if (machine.node == null) {
            machine.node = new Node(this, machine);
            note(machine, () -> "starts with " + machine.timing + " and " + machine.node.clock);
        }
    }

    void exit(Machine machine, String how) {
        if (machine.node != null) {
            note(machine, () -> how);
            machine.node.role.stepDown();
            machine.node = null;
        }
    }

    void isolate(List<Machine> side, long nanos) {
        for (Machine inside : side) {
            for (Machine outside : machines) {
                if (!side.contains(outside)) {
                    cut(inside, outside, nanos);
                    cut(outside, inside, nanos);
                }
            }
        }
    }

    void cut(Machine from, Machine to, long nanos) {
        network.cut(from, to, now() + nanos);
        troubledFor(nanos);
    }

    /** So many Raft transfers will reach their target that much later. */
    void delayTransfers(int count, long nanos) {
        transfersToDelay = count;
        transferDelayNanos = nanos;
    }

    long takeTransferDelay() {
        if (transfersToDelay == 0) {
            return 0;
        }
        transfersToDelay--;
        count(null, "transfer held up");
        troubledFor(transferDelayNanos);
        return transferDelayNanos;
    }

    /** Some fault lasts at least that much longer. */
    void troubledFor(long nanos) {
        troubledUntil = Math.max(troubledUntil, now() + nanos);
    }

    long troubledUntil() {
        return troubledUntil;
    }

    void count(@Nullable Machine machine, String what) {
        counts.merge(what, 1L, Long::sum);
        note(machine, () -> what);
    }

    void note(@Nullable Machine machine, Supplier<String> what) {
        if (timeline != null) {
            timeline.add(machine, what.get());
        }
    }
}
