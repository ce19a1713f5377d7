package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.JobsApp;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.EvenkeelFleet;
import io.evenkeel.benchmarks.rig.Fleet;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Usage;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Does an idle node with many jobs cost more than one with a single job? */
public record IdleJobs(Plan plan) implements Section {
    private record Cluster(String name, Fleet fleet) {}

    private record Start(long elections, Map<Child, Usage> usage) {}

    private record Cost(double cpu, double written) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        List<Cluster> clusters = new ArrayList<>(List.of(start(lab, 1, JobsApp.Work.THREADS)));
        for (int jobs : plan.jobs) {
            for (JobsApp.Work work : JobsApp.Work.values()) {
                clusters.add(start(lab, jobs, work));
            }
        }
        for (Cluster cluster : clusters) {
            cluster.fleet().settle();
        }
        Duration warmUp = plan.warmUp(Duration.ofMinutes(1));
        Thread.sleep(warmUp.toMillis());
        List<Start> starts =
                clusters.stream().map(cluster -> read(cluster.fleet())).toList();
        // Whole rounds, since a quiet log has one entry in each.
        Duration time = plan.time(Timing.ROUND.multipliedBy(3));
        Thread.sleep(time.toMillis());
        Cost single = cost(clusters.get(0), starts.get(0), report);
        for (int i = 1; i < clusters.size(); i++) {
            Cost cost = cost(clusters.get(i), starts.get(i), report);
            report.atMost(clusters.get(i).name() + ": CPU over that with one", cost.cpu() / single.cpu(), 2);
            report.atMost(
                    clusters.get(i).name() + ": writes over those with one", cost.written() / single.written(), 2);
        }
        report.note("Each trial is one node. All ran side by side for %s, after %s. Ratios are of medians."
                .formatted(Durations.format(time), Durations.format(warmUp)));
    }

    private Cluster start(Lab lab, int jobs, JobsApp.Work work) throws Exception {
        Fleet fleet =
                new EvenkeelFleet(lab, 3, jobs, work, List.of("failover-timeout=" + Durations.format(plan.lease())));
        fleet.start(fleet.ids());
        return new Cluster(jobs == 1 ? "One job" : String.format(Locale.ROOT, "%,d %s", jobs, work), fleet);
    }

    private static Start read(Fleet fleet) {
        return new Start(
                fleet.elections(),
                fleet.ids().stream().map(fleet::child).collect(Collectors.toMap(node -> node, Usage::of)));
    }

    private static Cost cost(Cluster cluster, Start start, Report report) {
        List<Double> cpu = new ArrayList<>();
        List<Double> memory = new ArrayList<>();
        List<Double> written = new ArrayList<>();
        start.usage().forEach((node, earlier) -> {
            Usage now = Usage.of(node);
            cpu.add(now.percentOfCoreSince(earlier));
            memory.add(now.residentMib());
            written.add(now.mibPerDaySince(earlier));
        });
        report.atMost(cluster.name() + ": moves", (double) (cluster.fleet().elections() - start.elections()), 0);
        report.figure(cluster.name() + ": resident, MiB", Samples.of(memory));
        return new Cost(
                report.figure(cluster.name() + ": CPU, % of a core", Samples.of(cpu))
                        .median(),
                report.figure(cluster.name() + ": pages dirtied, MiB a day", Samples.of(written))
                        .median());
    }
}
