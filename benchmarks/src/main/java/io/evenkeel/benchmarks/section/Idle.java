package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Daemons;
import io.evenkeel.benchmarks.rig.DeviceWrites;
import io.evenkeel.benchmarks.rig.Etcd;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.MonitoredDaemons;
import io.evenkeel.benchmarks.rig.Servers;
import io.evenkeel.benchmarks.rig.Usage;
import io.evenkeel.benchmarks.rig.ZooKeeper;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What does a node cost while nothing happens?
 *
 * <p>Not like for like, in the peers' favour: their servers hold no election and have no client, while Evenkeel's
 * extend a lease and sample load.
 */
public final class Idle implements Section {
    private static final String EVENKEEL = "Evenkeel";
    private static final String MONITORED = "Evenkeel, with noise and scrapes";
    private static final String ETCD = "etcd";
    private static final String ZOOKEEPER = "ZooKeeper";
    private static final String DEVICE = "All writes to the device, MiB a day for each of Evenkeel's nodes";
    private static final int NODES = 3;

    private record Cost(Samples cpu, Samples memory, Samples written) {}

    private static final Cost UNKNOWN = new Cost(Samples.NONE, Samples.NONE, Samples.NONE);

    private final Plan plan;
    private final Map<String, Future<Servers>> clusters = new LinkedHashMap<>();
    private long startedNanos;

    public Idle(Plan plan) {
        this.plan = plan;
    }

    @Override
    public void warmUp(Lab lab) {
        start(EVENKEEL, () -> new Daemons(lab, NODES));
        start(MONITORED, () -> new MonitoredDaemons(lab, NODES));
        if (plan.peers.contains(Plan.Tuning.DEFAULT)) {
            start(ETCD, () -> new Etcd(lab, List.of()));
            start(ZOOKEEPER, () -> new ZooKeeper(lab, ZooKeeper.DEFAULT_TICK, ZooKeeper.DEFAULT_FLAGS));
            start("ZooKeeper with Evenkeel's JVM flags", () -> new ZooKeeper(lab, ZooKeeper.DEFAULT_TICK, Jvm.FLAGS));
        }
        startedNanos = System.nanoTime();
    }

    /** The task keeps a failure until there is a report to put it in. */
    private void start(String name, Callable<Servers> launch) {
        FutureTask<Servers> task = new FutureTask<>(() -> {
            Servers servers = launch.call();
            servers.awaitLeader();
            return servers;
        });
        task.run();
        clusters.put(name, task);
    }

    @Override
    public void run(Lab lab, Report report) throws Exception {
        TimeUnit.NANOSECONDS.sleep(
                startedNanos + plan.warmUp(Duration.ofMinutes(5)).toNanos() - System.nanoTime());
        long warmSeconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedNanos);
        Map<String, Map<Child, Usage>> before = new LinkedHashMap<>();
        clusters.forEach((name, servers) -> report.attempt(
                        name,
                        () -> servers.get().processes().stream().collect(Collectors.toMap(node -> node, Usage::of)))
                .ifPresent(usage -> before.put(name, usage)));
        // Whole rounds, since a quiet log has one entry in each.
        Duration time = plan.time(Timing.ROUND.multipliedBy(3));
        Optional<List<Long>> syncs = report.attempt(MONITORED, this::syncs);
        Optional<DeviceWrites> device = report.attempt(DEVICE, () -> DeviceWrites.under(lab.directory()));
        Thread.sleep(time.toMillis());
        Samples syncRate = syncs.flatMap(earlier -> report.attempt(MONITORED, () -> syncsPerSecondSince(earlier, time)))
                .orElse(Samples.NONE);
        device.flatMap(earlier -> report.attempt(
                        DEVICE, () -> DeviceWrites.under(lab.directory()).mibPerDaySince(earlier)))
                .ifPresent(mib -> report.value(DEVICE, mib / (2 * NODES)));

        Map<String, Cost> costs = new HashMap<>();
        before.forEach((name, usage) ->
                report.attempt(name, () -> cost(name, usage, report)).ifPresent(cost -> costs.put(name, cost)));
        Cost ours = costs.getOrDefault(EVENKEEL, UNKNOWN);
        report.atMost(
                "Evenkeel's median CPU over etcd's",
                ours.cpu().median() / costs.getOrDefault(ETCD, UNKNOWN).cpu().median(),
                1);

        report.figure(MONITORED + ": syncs a second", syncRate);
        report.atMost(MONITORED + ": busiest node, syncs a second", syncRate.max(), 0.1);
        report.atMost(
                MONITORED + ": busiest node, MiB a day",
                costs.getOrDefault(MONITORED, UNKNOWN).written().max(),
                60);
        for (String peer : clusters.keySet()) {
            String what = "Evenkeel's median memory over that of " + peer;
            double ratio = ours.memory().median()
                    / costs.getOrDefault(peer, UNKNOWN).memory().median();
            if (peer.equals(ZOOKEEPER)) {
                report.atMost(what, ratio, 1.35);
            } else if (!peer.startsWith(EVENKEEL)) {
                report.value(what, ratio);
            }
        }
        report.note("Each trial is one node, over %s, after %d s of warm-up."
                .formatted(Durations.format(time), warmSeconds));
        report.note(
                "With noise and scrapes, each load is drawn from %.0f +/- %.0f every second, and `/metrics` is read every %d s."
                        .formatted(MonitoredDaemons.LOAD, MonitoredDaemons.NOISE, MonitoredDaemons.SCRAPE_SECONDS));
    }

    private List<Long> syncs() throws Exception {
        return ((MonitoredDaemons)
                        Objects.requireNonNull(clusters.get(MONITORED)).get())
                .syncs();
    }

    private Samples syncsPerSecondSince(List<Long> earlier, Duration time) throws Exception {
        List<Long> now = syncs();
        return Samples.of(IntStream.range(0, NODES)
                .mapToObj(node -> 1_000.0 * (now.get(node) - earlier.get(node)) / time.toMillis())
                .toList());
    }

    private static Cost cost(String name, Map<Child, Usage> before, Report report) {
        List<Double> cpu = new ArrayList<>();
        List<Double> memory = new ArrayList<>();
        List<Double> written = new ArrayList<>();
        before.forEach((node, earlier) -> {
            Usage now = Usage.of(node);
            cpu.add(now.percentOfCoreSince(earlier));
            memory.add(now.residentMib());
            written.add(now.mibPerDaySince(earlier));
        });
        return new Cost(
                report.figure(name + ": CPU, % of a core", Samples.of(cpu)),
                report.figure(name + ": resident, MiB", Samples.of(memory)),
                report.figure(name + ": pages dirtied, MiB a day", Samples.of(written)));
    }
}
