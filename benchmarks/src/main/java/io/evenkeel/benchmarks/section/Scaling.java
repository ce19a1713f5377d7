package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Daemons;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Usage;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** How does the CPU of the leader and of a follower grow with the cluster? */
public record Scaling(Plan plan) implements Section {
    /** How much more a follower may use and still count as flat. The kernel counts CPU in steps of 10 ms. */
    private static final double FLAT = 1.25;

    private record Start(Daemons cluster, LeaderInfo turn, Map<Child, Usage> usage) {}

    private record Cost(int nodes, double leader, double follower) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        List<Daemons> clusters = new ArrayList<>();
        // The largest is the slowest to start. Coming first, it begins its work at about the same time as the rest.
        for (int size : plan.nodes.stream().sorted(Comparator.reverseOrder()).toList()) {
            Daemons cluster = new Daemons(lab, size);
            try {
                cluster.awaitAll(lab);
                clusters.add(0, cluster);
            } catch (Exception e) {
                report.broke(name(cluster), e);
                cluster.close();
            }
        }
        Duration warmUp = plan.warmUp(Duration.ofMinutes(2));
        Thread.sleep(warmUp.toMillis());
        List<Start> starts = clusters.stream()
                .flatMap(cluster -> report.attempt(name(cluster), () -> start(cluster)).stream())
                .toList();
        Duration time = plan.time(Duration.ofSeconds(30));
        Thread.sleep(time.toMillis());

        List<Cost> costs = new ArrayList<>();
        for (Start start : starts) {
            report.attempt(name(start.cluster()), () -> cost(start.cluster(), start, report))
                    .ifPresent(costs::add);
        }
        for (int i = 1; i < costs.size(); i++) {
            Cost base = costs.get(0);
            Cost cost = costs.get(i);
            String growth = " CPU at " + cost.nodes() + " nodes over that at " + base.nodes();
            report.atMost("The leader's" + growth, cost.leader() / base.leader(), (double) cost.nodes() / base.nodes());
            report.atMost("A follower's" + growth, cost.follower() / base.follower(), FLAT);
        }
        report.note(
                "All side by side for %s, after %s. The JIT compiler's threads are left out, as these JVMs are young."
                        .formatted(Durations.format(time), Durations.format(warmUp)));
    }

    private static String name(Daemons cluster) {
        return cluster.processes().size() + " nodes";
    }

    private static Start start(Daemons cluster) {
        return new Start(
                cluster,
                cluster.ask(),
                cluster.processes().stream().collect(Collectors.toMap(node -> node, Usage::of)));
    }

    private static Cost cost(Daemons cluster, Start start, Report report) {
        LeaderInfo turn = cluster.ask();
        if (!turn.hasLeader()
                || !start.turn().hasLeader()
                || turn.getToken() != start.turn().getToken()) {
            throw new IllegalStateException("no one node led throughout");
        }
        Map<Child, Double> percent = new HashMap<>();
        start.usage().forEach((node, earlier) -> {
            Usage now = Usage.of(node);
            percent.put(node, now.percentOfCoreSince(earlier) - now.compilerPercentSince(earlier));
        });
        int nodes = percent.size();
        double leader = Objects.requireNonNull(percent.remove(cluster.process(turn.getLeader())));
        report.figure(nodes + " nodes: the leader, % of a core", Samples.of(leader));
        Samples followers = report.figure(nodes + " nodes: followers, % of a core", Samples.of(percent.values()));
        return new Cost(nodes, leader, followers.median());
    }
}
