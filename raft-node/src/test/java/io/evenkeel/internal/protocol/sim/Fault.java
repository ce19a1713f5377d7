package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** All that a random run can do to a machine. Every fault ends by itself, and tells the world until when it lasts. */
enum Fault {
    FREEZE((world, victim, nanos) -> onNode(victim, node -> {
        node.freeze(nanos);
        askOnWaking(world, node, nanos);
    })),
    PAUSE_BEFORE_READING_THE_CLOCK(pause(Node.Point.BEFORE_READING_THE_CLOCK)),
    PAUSE_AFTER_READING_THE_CLOCK(pause(Node.Point.AFTER_READING_THE_CLOCK)),
    KILL(Fault::kill),
    KILL_ALL((world, victim, nanos) ->
            world.raft.members().forEach(member -> kill(world, member, world.random.nextLong(nanos)))),
    CLOSE((world, victim, nanos) -> onNode(victim, node -> {
        node.close();
        restartWhenClosed(world, node, nanos, world.now() + 40 * LEASE);
    })),
    RESTART((world, victim, nanos) -> kill(world, victim, nanos / 100)),
    FULL_DISK((world, victim, nanos) -> onNode(victim, node -> {
        node.loseStorage();
        restartWhenClosed(world, node, nanos, world.now() + 40 * LEASE);
    })),
    ISOLATE((world, victim, nanos) -> world.isolate(List.of(victim), nanos)),
    SPLIT((world, victim, nanos) -> {
        List<Machine> side = new ArrayList<>(world.machines);
        side.removeIf(machine -> machine != victim && world.random.nextBoolean());
        world.isolate(side, nanos);
    }),
    CUT_INBOUND((world, victim, nanos) -> world.machines.forEach(other -> world.cut(other, victim, nanos))),
    CUT_OUTBOUND((world, victim, nanos) -> world.machines.forEach(other -> world.cut(victim, other, nanos))),
    CUT_ONE_LINK((world, victim, nanos) -> {
        Machine other = world.machines.get(world.random.nextInt(world.machines.size()));
        world.cut(victim, other, nanos);
        world.cut(other, victim, nanos);
    }),
    UNRELIABLE_MESSAGES((world, victim, nanos) -> {
        world.network.misbehave(world.random.nextInt(10, 101), world.now() + 2 * nanos);
        world.troubledFor(2 * nanos);
    }),
    LATE_TRANSFER((world, victim, nanos) -> {
        world.delayTransfers(world.random.nextInt(1, 3), nanos);
        world.operator.transfer(victim);
    }),
    STALLED_DISK((world, victim, nanos) -> victim.diskStalledUntil = world.now() + nanos),
    ALL_DISKS_STALL((world, victim, nanos) ->
            world.machines.forEach(machine -> machine.diskStalledUntil = world.now() + nanos)),
    SLOW_DISK((world, victim, nanos) -> {
        victim.writeNanos = world.random.nextLong(LEASE / 20, LEASE);
        undo(world, 2 * nanos, () -> victim.writeNanos = LEASE / 1_000);
        world.troubledFor(2 * nanos + victim.writeNanos * 9 / 8);
    }),
    LAGGING_REPLICA((world, victim, nanos) -> victim.applyStalledUntil = world.now() + nanos),
    WALL_CLOCK_JUMP(
            (world, victim, nanos) -> victim.wallOffsetMillis = world.random.nextLong(2 * Machine.WALL_EPOCH_MILLIS)),
    OPERATOR_TRANSFER(
            (world, victim, nanos) -> world.operator.transfer(anyJob(world), anyMember(world), Reasons.OPERATOR)),
    DRAIN((world, victim, nanos) -> world.operator.drainFor(victim, nanos)),
    RAISE_TOKENS((world, victim, nanos) -> world.operator.raiseTokens()),
    /** Everywhere, so that the job leaves the state, or on one node. */
    WITHDRAW_JOB((world, victim, nanos) -> {
        String job = anyJob(world);
        for (Machine machine : world.random.nextBoolean() ? List.of(victim) : List.copyOf(world.machines)) {
            if (machine.jobs.remove(job)) {
                onNode(machine, node -> node.post(core -> core.jobs().withdraw(job)));
                undo(world, nanos, () -> {
                    machine.jobs.add(job);
                    onNode(machine, node -> node.post(core -> core.jobs().offer(job, 0.5)));
                });
            }
        }
    }),
    LONG_RUN((world, victim, nanos) -> onTurn(world, victim, turn -> {
        turn.setRunning(true);
        turn.mark(world.now());
        victim.stopNanos = nanos;
        world.operator.transfer(turn.job, anyMember(world), Reasons.LOAD);
        undo(world, nanos, () -> {
            victim.stopNanos = LEASE / 200;
            turn.setRunning(false);
        });
    })),
    OVERLOAD((world, victim, nanos) -> changeLoad(world, victim, 100, nanos + 2 * LEASE)),
    /** The load is that of the named jobs, which say so. */
    COSTLY_JOBS((world, victim, nanos) -> {
        victim.jobs.stream()
                .filter(job -> !job.equals(Jobs.DEFAULT))
                .forEach(job -> victim.costs.put(job, world.random.nextDouble(40)));
        changeLoad(world, victim, 100, nanos + 2 * LEASE);
        undo(world, nanos + 2 * LEASE, victim.costs::clear);
    }),
    UNKNOWN_LOAD((world, victim, nanos) -> changeLoad(world, victim, Double.NaN, 2 * nanos)),
    VETO((world, victim, nanos) -> {
        victim.veto = "unhealthy";
        undo(world, nanos, () -> victim.veto = "");
    }),
    HEAP_PRESSURE((world, victim, nanos) -> {
        victim.expectedPauseNanos = world.random.nextLong(3 * LEASE);
        undo(world, nanos, () -> victim.expectedPauseNanos = 0);
        world.troubledFor(nanos + victim.expectedPauseNanos);
    }),
    SLOW_DRAIN((world, victim, nanos) -> {
        victim.stopNanos = nanos;
        undo(world, 2 * LEASE, () -> victim.stopNanos = LEASE / 200);
        world.operator.transfer(anyMember(world));
    }),
    RESIGN((world, victim, nanos) -> onTurn(world, victim, Turn::resign)),
    FAILING_WORK((world, victim, nanos) -> {
        onTurn(world, victim, Turn::fail);
        victim.workFails = true;
        undo(world, nanos, () -> victim.workFails = false);
    }),
    ABANDON((world, victim, nanos) -> onTurn(world, victim, Turn::abandon)),
    ADD_MEMBER((world, victim, nanos) -> {
        if (mayChangeMembers(world, victim, 1)) {
            world.operator.changeMembers(null, world.newMachine("m" + world.machines.size(), victim.timing));
        }
    }),
    REMOVE_MEMBER((world, victim, nanos) -> {
        if (mayChangeMembers(world, victim, 3)) {
            world.operator.changeMembers(victim, null);
        }
    }),
    /** Half the time the old process runs on beside its replacement, under the same id. */
    REPLACE_MEMBER((world, victim, nanos) -> {
        if (mayChangeMembers(world, victim, 3)) {
            if (world.random.nextBoolean()) {
                world.exit(victim, "is wiped");
            }
            world.operator.changeMembers(victim, world.newMachine(victim.id, victim.timing));
        }
    });

    private interface Effect {
        void on(World world, Machine victim, long nanos);
    }

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
    private final Effect effect;

    private final String label = "fault: " + name().toLowerCase(Locale.ROOT).replace('_', ' ');

    Fault(Effect effect) {
        this.effect = effect;
    }

    String label() {
        return label;
    }

    void strike(World world, Machine victim, long nanos) {
        world.count(victim, label);
        world.note(victim, () -> "    for " + Timeline.seconds(nanos));
        world.troubledFor(nanos);
        effect.on(world, victim, nanos);
    }

    static Machine anyMember(World world) {
        List<Machine> members = world.raft.members();
        return members.get(world.random.nextInt(members.size()));
    }

    private static String anyJob(World world) {
        List<String> names = List.copyOf(world.log.view().jobs().keySet());
        return names.get(world.random.nextInt(names.size()));
    }

    private static Effect pause(Node.Point point) {
        return (world, victim, nanos) -> onNode(victim, node -> {
            node.pauseAt(point, nanos, world.random.nextBoolean());
            askOnWaking(world, node, nanos);
        });
    }

    /** The application's thread may get to the lease before the core's does, or after. */
    private static void askOnWaking(World world, Node node, long nanos) {
        if (world.random.nextBoolean()) {
            world.agenda.after(nanos, () -> onTurn(world, node.machine, Turn::askIsValid));
        }
    }

    private static void kill(World world, Machine victim, long nanos) {
        world.exit(victim, "is killed");
        undo(world, nanos, () -> restart(world, victim));
    }

    private static void restartWhenClosed(World world, Node node, long nanos, long deadline) {
        undo(world, LEASE / 4, () -> {
            if (!node.isAlive()) {
                undo(world, nanos, () -> restart(world, node.machine));
            } else if (world.now() < deadline) {
                restartWhenClosed(world, node, nanos, deadline);
            } else {
                throw new Violation("quiet", node.machine + " never finishes closing");
            }
        });
    }

    private static void restart(World world, Machine machine) {
        if (world.raft.members().contains(machine)) {
            world.start(machine);
        }
    }

    private static void changeLoad(World world, Machine victim, double load, long nanos) {
        victim.load = load;
        undo(world, nanos, () -> victim.load = 20);
    }

    private static boolean mayChangeMembers(World world, Machine victim, int fewest) {
        List<Machine> members = world.raft.members();
        return !world.operator.isChangingMembers()
                && members.contains(victim)
                && members.size() >= fewest
                && world.machines.size() < Network.MAX_MACHINES;
    }

    private static void undo(World world, long nanos, Runnable action) {
        world.troubledFor(nanos);
        world.agenda.after(nanos, action);
    }

    private static void onNode(Machine victim, Consumer<Node> action) {
        if (victim.node != null) {
            action.accept(victim.node);
        }
    }

    private static void onTurn(World world, Machine victim, Consumer<Turn> action) {
        List<Turn> turns = victim.node == null ? List.of() : List.copyOf(victim.node.effects.turns());
        if (!turns.isEmpty()) {
            action.accept(turns.get(world.random.nextInt(turns.size())));
        }
    }
}
