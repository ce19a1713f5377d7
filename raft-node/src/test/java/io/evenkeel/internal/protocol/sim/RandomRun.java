package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.Timing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One seed's run: a random cluster, some leases of faults from its first moment on, and then the liveness check. */
final class RandomRun {
    private static final int LEASES_OF_FAULTS = 5;
    private static final List<Integer> SIZES = List.of(1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5, 5, 7);

    private RandomRun() {}

    static void in(World world) {
        build(world);
        world.observers.add(new Nemesis(world, LEASES_OF_FAULTS * LEASE));
        world.agenda.runUntil(() -> world.now() >= world.troubledUntil(), Long.MAX_VALUE);
        new Liveness(world).check();
        world.counts.put("turns", (long) world.turns.size());
        world.counts.put("entries committed", (long) world.log.committed());
        world.counts.put("steps", world.steps);
        world.log
                .view()
                .history()
                .forEach(move -> world.count(
                        null, (move.getJobCount() > 0 ? "history of named jobs: " : "history: ") + move.getReason()));
    }

    private static void build(World world) {
        long lease = LEASE;
        int size = pick(world, SIZES);
        boolean mixed = world.random.nextInt(8) == 0;
        long drainNanos = pick(world, List.of(0L, lease / 4, lease, lease * 5 / 2));
        // Short rounds and little grace bring the horizon within reach of a fault.
        long roundNanos = pick(world, List.of(lease, lease, 3 * lease, Timing.ROUND.toNanos()));
        long maxGraceNanos = pick(world, List.of(0L, lease / 2, lease, Story.MAX_GRACE));
        List<String> named = List.of("a", "b", "c", "d").subList(0, pick(world, List.of(0, 0, 1, 4)));
        for (int i = 1; i <= size; i++) {
            long own = mixed ? pick(world, List.of(lease / 2, lease * 3 / 4, lease, 2 * lease)) : lease;
            Machine machine = world.newMachine("n" + i, new Timing(own, drainNanos, maxGraceNanos, roundNanos));
            named.stream().filter(job -> world.random.nextInt(4) > 0).forEach(machine.jobs::add);
            machine.load = world.random.nextInt(5, 45);
            machine.neverLead = i == 3 && world.random.nextInt(8) == 0;
            machine.minToken = world.random.nextInt(16) == 0 ? 3 * Machine.WALL_EPOCH_MILLIS : 0;
            world.agenda.after(world.random.nextLong(lease / 4), () -> world.start(machine));
        }
        world.counts.put("runs with mixed failover-timeouts", mixed ? 1L : 0);
        world.counts.put("runs with a state machine on each node", world.hasOwnStates ? 1L : 0);
        world.entriesPerSnapshot = pick(world, List.of(6, 20, 1_000));
        world.network.setLatency(pick(world, List.of(lease / 10_000, lease / 2_000, lease / 200)));
        world.found(settings(world));
    }

    /** Quick to act, so that a run of a few leases sees verdicts. */
    private static Map<String, String> settings(World world) {
        Map<String, String> settings = new TreeMap<>();
        settings.put("policy.cycle", pick(world, List.of("700ms", "1s", "2s", "2s", "4s", "4s", "4s", "8s")));
        settings.put("policy.trigger", pick(world, List.of("periodic", "periodic", "periodic", "on-change")));
        settings.put("policy.warm-up-cycles", "1");
        settings.put("policy.back-off", pick(world, List.of("0s", "3s", "30s")));
        settings.put("policy.operator-hold", "2s");
        settings.put("policy.steady.price", "20");
        settings.put("policy.jobs.price", "20");
        settings.put("policy.steady.persist-cycles", "1");
        settings.put("policy.steady.cooldown-cycles", "1");
        return settings;
    }

    private static <T> T pick(World world, List<T> choices) {
        return choices.get(world.random.nextInt(choices.size()));
    }
}
