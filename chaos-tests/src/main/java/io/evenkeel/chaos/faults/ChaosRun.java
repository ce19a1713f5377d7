package io.evenkeel.chaos.faults;

import io.evenkeel.chaos.check.Judgement;
import io.evenkeel.chaos.cluster.Cluster;
import io.evenkeel.chaos.cluster.Stuck;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;

/** One cluster put through the rounds of one seed, each as soon as it has recovered from the last. */
public record ChaosRun(long seed, int size, int namedJobs, int faults, Duration lease) {
    /** Plans the same faults again. The machine's timing is its own, so a failure may take a few tries to recur. */
    public String command() {
        return "chaos-tests/run chaos --seed " + seed + " --nodes " + size + " --jobs " + namedJobs + " --faults "
                + faults + " --lease-millis " + lease.toMillis();
    }

    /**
     * Runs it, and leaves the evidence in that directory.
     *
     * @param progress hears the number of faults so far
     */
    public Judgement run(Path directory, IntConsumer progress) throws IOException, InterruptedException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Cluster cluster = new Cluster(size, namedJobs, settings(), directory)) {
            Files.writeString(directory.resolve("seed.txt"), command() + "\n");
            // A run that is stopped by hand is the one whose timeline is wanted most.
            Thread onExit = new Thread(new FutureTask<>(cluster::judge));
            Runtime.getRuntime().addShutdownHook(onExit);
            try {
                play(cluster, threads, progress);
            } catch (Stuck onRecord) {
                // The judgement reports it, after whatever led to it.
            } finally {
                Runtime.getRuntime().removeShutdownHook(onExit);
            }
            return cluster.judge();
        } finally {
            threads.shutdownNow();
        }
    }

    /** The policy is hurried along with the lease, so that an overload moves the leader while it lasts. */
    private Map<String, String> settings() {
        return Map.of(
                "failover-timeout",
                lease.toMillis() + "ms",
                "leave-on-stop",
                "true",
                "max-grace",
                lease.toMillis() + "ms",
                "drain-timeout",
                lease.toMillis() + "ms",
                "policy.cycle",
                lease.toMillis() / 4 + "ms",
                "policy.back-off",
                2 * lease.toMillis() + "ms",
                "policy.operator-hold",
                lease.toMillis() + "ms");
    }

    private void play(Cluster cluster, ExecutorService threads, IntConsumer progress)
            throws IOException, InterruptedException {
        Event leaderWrite = found(cluster);
        Planner planner = new Planner(seed + size, size);
        for (int done = 0; done < faults; ) {
            Round round = planner.next();
            List<String> places = places(cluster, leaderWrite.source(), round);
            List<Callable<Boolean>> strikes = new ArrayList<>();
            for (Blow blow : round.blows()) {
                Strike strike = new Strike(cluster, blow, ++done, leaderWrite, places);
                strikes.add(() -> {
                    strike.run();
                    return true;
                });
            }
            if (round.transfer()) {
                threads.execute(() -> transfer(cluster, places));
            }
            awaitAll(cluster, threads.invokeAll(strikes));
            leaderWrite = cluster.waits().calm();
            long load = Math.round(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
            cluster.journal().add(Kind.NOTE, 0, "all is well again; the machine's load average is " + load);
            progress.accept(done);
        }
        Map<String, Long> moves = new TreeMap<>();
        cluster.admin(leaderWrite.source(), Waits.PATIENCE)
                .status()
                .getMovesList()
                .forEach(move -> moves.merge(move.getReason(), move.getCount(), Long::sum));
        cluster.journal().add(Kind.MOVES, 0, moves.toString());
    }

    /** JVMs that start together keep each other from the cores for a while, and that is no fault of the plan's. */
    private Event found(Cluster cluster) throws IOException, InterruptedException {
        cluster.start(cluster.members());
        disturbFounding(cluster);
        cluster.waits().calm();
        // Loads the API at both ends, or the first transfers would come too late for the faults aimed at them.
        cluster.members().forEach(id -> cluster.admin(id, Waits.PATIENCE).status());
        Thread.sleep(lease.toMillis() * (size - 3));
        Event leaderWrite = cluster.waits().calm();
        cluster.journal().add(Kind.SETTLED, 0, "");
        return leaderWrite;
    }

    /** One founder is killed while they listen, pledge or first elect, and half of the time it is wiped too. */
    private void disturbFounding(Cluster cluster) throws IOException, InterruptedException {
        Random random = new Random(~seed * size);
        String victim = cluster.members().get(random.nextInt(size));
        boolean wipes = random.nextBoolean();
        Thread.sleep(random.nextInt(2_000));
        cluster.journal().add(Kind.NOTE, 0, victim + (wipes ? " is wiped" : " is killed") + " during the founding");
        cluster.kill(List.of(victim));
        if (wipes) {
            cluster.wipe(victim);
        }
        cluster.start(List.of(victim));
    }

    private static List<String> places(Cluster cluster, String leader, Round round) {
        List<String> places = new ArrayList<>(cluster.members());
        places.remove(leader);
        Collections.shuffle(places, new Random(round.seed()));
        places.add(0, leader);
        return places;
    }

    private void transfer(Cluster cluster, List<String> places) {
        String target = places.get(1);
        cluster.process(places.get(0)).aim();
        cluster.process(target).aim();
        cluster.journal().add(Kind.NOTE, 0, "an operator asks for a transfer to " + target);
        try {
            cluster.admin(places.get(2), lease.multipliedBy(3)).transfer(target);
        } catch (StatusRuntimeException e) {
            cluster.journal().add(Kind.NOTE, 0, "the transfer to " + target + " ends with " + e.getMessage());
        }
    }

    private static void awaitAll(Cluster cluster, List<Future<Boolean>> strikes) throws InterruptedException {
        for (Future<Boolean> strike : strikes) {
            try {
                strike.get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Stuck stuck
                        ? stuck
                        : cluster.waits().giveUp("a fault that the harness could not carry out: " + e.getCause());
            }
        }
    }
}
