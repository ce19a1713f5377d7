package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.Entrant;
import io.evenkeel.benchmarks.rig.Entrants;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.chaos.process.Signal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How long from a fault in the leader until the next application is told?
 *
 * <p>Not like for like, in the peers' favour: their fault takes only a client, and their servers stay whole. Evenkeel's
 * takes a voter too, as a rule the Raft leader.
 */
public final class Failover implements Section {
    private static final List<Signal> FAULTS = List.of(Signal.KILL, Signal.STOP);
    private static final Duration REST = Duration.ofSeconds(1);
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final Duration LONG = Duration.ofSeconds(10);

    private record Trial(Signal fault, double millis) {}

    private final Plan plan;
    /** Elections wait side by side, but a starting JVM would slow a short failover, so those two take turns. */
    private final Semaphore floor = new Semaphore(1, true);

    public Failover(Plan plan) {
        this.plan = plan;
    }

    @Override
    public void run(Lab lab, Report report) {
        Entrants entrants = new Entrants(lab);
        List<Entrant> peers = plan.peers(entrants);
        List<Entrant> ours =
                plan.leases(2_000, 200, 150).stream().map(entrants::evenkeel).toList();
        Map<Entrant, List<Future<List<Trial>>>> started = new LinkedHashMap<>();
        Stream.concat(peers.stream(), ours.stream())
                .forEach(entrant -> started.put(entrant, start(lab, entrant, report)));
        Map<Entrant, List<Trial>> trials = new HashMap<>();
        started.forEach((entrant, lanes) ->
                report.attempt(entrant.name(), () -> gather(lanes)).ifPresent(all -> trials.put(entrant, all)));

        for (Signal fault : FAULTS) {
            String how = fault == Signal.KILL ? "kill -9" : "SIGSTOP";
            Function<Entrant, Samples> times = entrant -> Samples.of(trials.getOrDefault(entrant, List.of()).stream()
                    .filter(trial -> trial.fault() == fault)
                    .map(Trial::millis)
                    .toList());
            started.keySet().stream()
                    .filter(trials::containsKey)
                    .forEach(entrant -> report.figure(how + ": " + entrant.name() + ", ms", times.apply(entrant)));
            ours.forEach(entrant -> judge(report, how + ": " + entrant.name(), entrant, peers, times));
        }
    }

    private static void judge(
            Report report, String what, Entrant ours, List<Entrant> peers, Function<Entrant, Samples> times) {
        Samples own = times.apply(ours);
        double leaseMillis = (double) ours.lease().toMillis();
        report.atMost(what + ", median in leases", own.median() / leaseMillis, 1);
        report.atMost(what + ", 95th in leases", own.percentile(95) / leaseMillis, 1.25);
        for (Entrant peer : peers) {
            String versus = what + ", times faster than " + peer.name();
            double ratio = times.apply(peer).median() / own.median();
            // Defaults are set against defaults, and short leases against short ones.
            if (isLong(peer) != (ours.lease().compareTo(Plan.DEFAULT_LEASE) >= 0)) {
                continue;
            }
            if (ours.lease().equals(Plan.RACING_LEASE)) {
                report.atLeast(versus, ratio, 2);
            } else {
                report.value(versus, ratio);
            }
        }
    }

    /** A long lease gets an election for each trial, since one after another they would take many minutes. */
    private List<Future<List<Trial>>> start(Lab lab, Entrant entrant, Report report) {
        int lanes = isLong(entrant) ? plan.trials(5) : 1;
        int rounds = isLong(entrant) ? 1 : plan.trials(entrant.lease().compareTo(Plan.DEFAULT_LEASE) > 0 ? 10 : 20);
        return IntStream.range(0, lanes)
                .mapToObj(lane -> lab.aside(() -> lane(entrant, rounds, report)))
                .toList();
    }

    private List<Trial> lane(Entrant entrant, int rounds, Report report) {
        Series series = new Series(entrant.name(), () -> alone(entrant.elections()), report);
        return series.run(rounds * FAULTS.size(), (election, index) -> {
            alone(() -> {
                election.fill();
                return election;
            });
            Callable<Trial> trial = () -> trial(election, entrant, FAULTS.get(index % FAULTS.size()));
            return entrant.lease().compareTo(SHORT) <= 0 ? alone(trial) : trial.call();
        });
    }

    private static Trial trial(Election election, Entrant entrant, Signal fault) throws Exception {
        // The candidate that has just come back is catching up, and has caused a renewal out of turn.
        long renewalNanos = entrant.renewal().toNanos();
        long restNanos = Math.max(renewalNanos, REST.toNanos());
        TimeUnit.NANOSECONDS.sleep(restNanos + ThreadLocalRandom.current().nextLong(renewalNanos));
        String leader = election.events().awaitLeader();
        long struck = System.nanoTime();
        election.child(leader).signal(fault);
        Event next = election.events().await(struck, Event.Kind.ELECTED, who -> !who.equals(leader));
        election.recover(leader, fault);
        return new Trial(fault, next.millisSince(struck));
    }

    private <T> T alone(Callable<T> step) throws Exception {
        floor.acquire();
        try {
            return step.call();
        } finally {
            floor.release();
        }
    }

    private static List<Trial> gather(List<Future<List<Trial>>> lanes) throws Exception {
        List<Trial> all = new ArrayList<>();
        for (Future<List<Trial>> lane : lanes) {
            all.addAll(lane.get());
        }
        return all;
    }

    private static boolean isLong(Entrant entrant) {
        return entrant.lease().compareTo(LONG) > 0;
    }
}
