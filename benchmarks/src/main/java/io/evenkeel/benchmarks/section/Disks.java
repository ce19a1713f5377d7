package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.chaos.cluster.Cluster;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.disk.FaultyDisk;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.internal.protocol.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What becomes of the leader when disks stall, fill or are slow? Each trial has a cluster of its own, with default
 * settings and a quiet log. Such a cluster meets its disks once a round, so the trials are spread over one, and the first
 * begins just after an entry, when the next is furthest off.
 */
public record Disks(Plan plan) implements Section {
    private static final Duration TROUBLE = Duration.ofSeconds(30);
    private static final Duration AFTERMATH = Duration.ofSeconds(10);
    private static final Duration SLOW_SYNC = Duration.ofMillis(500);

    private enum Fault {
        ALL_STALL("Every disk stalls for 30 s"),
        LEADER_STALLS("The leader's disk stalls"),
        LEADER_FILLS("The leader's disk fills"),
        ALL_SLOW("Every sync takes 500 ms");

        final String title;

        Fault(String title) {
            this.title = title;
        }
    }

    /** @param mishaps turns that should not have begun, or hand-overs with no drain or no word of the disk */
    private record Trial(double seconds, long mishaps) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        if (!FaultyDisk.isAvailable()) {
            throw new Missing("Linux and cc");
        }
        int count = plan.trials(2);
        // One after another, and all before the first fault, since starting JVMs would disturb a trial.
        List<Cluster> clusters = new ArrayList<>();
        while (clusters.size() < count * Fault.values().length) {
            Cluster cluster = lab.own(new Cluster(3, Map.of(), lab.fresh("cluster")));
            cluster.start(cluster.members());
            clusters.add(cluster);
        }
        for (Cluster cluster : clusters) {
            cluster.waits().calm();
        }
        Map<Fault, List<Future<Trial>>> started = new EnumMap<>(Fault.class);
        for (int index = 0; index < clusters.size(); index++) {
            Cluster cluster = clusters.get(index);
            Fault fault = Fault.values()[index / count];
            Duration phase = Timing.ROUND.multipliedBy(index % count).dividedBy(count);
            started.computeIfAbsent(fault, first -> new ArrayList<>())
                    .add(lab.aside(() -> trial(cluster, fault, phase)));
        }
        started.forEach((fault, trials) -> tell(
                fault,
                trials.stream()
                        .flatMap(trial -> report.attempt(fault.title, trial::get).stream())
                        .toList(),
                report));
    }

    private static Trial trial(Cluster cluster, Fault fault, Duration phase) throws Exception {
        cluster.waits().event("an entry", System.nanoTime(), event -> event.is(Kind.CYCLE));
        Thread.sleep(phase.toMillis());
        Event write = cluster.waits().calm();
        Trial trial = switch (fault) {
            case ALL_STALL -> stallAll(cluster, write);
            case LEADER_STALLS -> hinderLeader(cluster, write, FaultyDisk::stall, "check its disk");
            case LEADER_FILLS -> {
                cluster.journal().add(Event.now(write.source(), Kind.DISMISSED, 0, 0, ""));
                yield hinderLeader(cluster, write, FaultyDisk::fill, "No space left");
            }
            case ALL_SLOW -> slowAll(cluster, write);
        };
        cluster.kill(cluster.members());
        cluster.judge().untimedViolations().stream().findFirst().ifPresent(violation -> {
            throw new IllegalStateException(violation.text());
        });
        return trial;
    }

    private static Trial stallAll(Cluster cluster, Event write) throws InterruptedException {
        cluster.members().forEach(id -> cluster.disk(id).stall());
        Thread.sleep(TROUBLE.toMillis());
        cluster.members().forEach(id -> cluster.disk(id).mend());
        Thread.sleep(AFTERMATH.toMillis());
        cluster.waits().calm();
        List<Event> writes = since(cluster, write.nanos(), Kind.ACCEPTED);
        long longestNanos = 0;
        for (int index = 1; index < writes.size(); index++) {
            longestNanos = Math.max(
                    longestNanos,
                    writes.get(index).nanos() - writes.get(index - 1).nanos());
        }
        return new Trial(
                seconds(longestNanos),
                since(cluster, write.nanos(), Kind.ELECTED).size());
    }

    private static Trial hinderLeader(Cluster cluster, Event write, Consumer<FaultyDisk> hindrance, String why)
            throws InterruptedException {
        long began = System.nanoTime();
        hindrance.accept(cluster.disk(write.source()));
        Event next = cluster.waits().successorTo(write);
        boolean orderly = !since(cluster, began, Kind.DRAINING).isEmpty()
                && cluster.admin(next.source(), Waits.PATIENCE)
                        .explanationOf(next.token())
                        .contains(why);
        return new Trial(seconds(next.nanos() - began), orderly ? 0 : 1);
    }

    private static Trial slowAll(Cluster cluster, Event write) throws InterruptedException {
        cluster.members().forEach(id -> cluster.disk(id).slow(SLOW_SYNC));
        Thread.sleep(TROUBLE.toMillis());
        Event last = cluster.waits().event("a write", System.nanoTime(), event -> event.is(Kind.ACCEPTED));
        int moves = since(cluster, write.nanos(), Kind.ELECTED).size();
        long killed = System.nanoTime();
        cluster.kill(List.of(last.source()));
        return new Trial(seconds(cluster.waits().successorTo(last).nanos() - killed), moves);
    }

    private static void tell(Fault fault, List<Trial> trials, Report report) {
        Samples seconds = Samples.of(trials.stream().map(Trial::seconds).toList());
        double mishaps = trials.isEmpty()
                ? Double.NaN
                : trials.stream().mapToDouble(Trial::mishaps).sum();
        switch (fault) {
            case ALL_STALL -> {
                report.figure(fault.title + ": longest pause in the leader's work, s", seconds);
                report.atMost(fault.title + ": new turns", mishaps, 0);
            }
            case LEADER_STALLS, LEADER_FILLS -> {
                report.figure(fault.title + ": until another leads, s", seconds);
                report.atMost(fault.title + ": slowest, s", seconds.max(), 30);
                report.atMost(fault.title + ": with no drain, or no reason given", mishaps, 0);
            }
            case ALL_SLOW -> {
                report.figure(fault.title + ": failover after kill -9, s", seconds);
                report.atMost(fault.title + ": slowest failover, s", seconds.max(), 15);
                report.atMost(fault.title + ": new turns in the 30 s before", mishaps, 0);
            }
        }
    }

    private static List<Event> since(Cluster cluster, long nanos, Kind kind) {
        return cluster.journal().events().stream()
                .filter(event -> event.is(kind) && event.nanos() >= nanos)
                .toList();
    }

    private static double seconds(long nanos) {
        return (double) nanos / TimeUnit.SECONDS.toNanos(1);
    }
}
