package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Daemons;
import io.evenkeel.benchmarks.rig.Etcd;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Servers;
import io.evenkeel.benchmarks.rig.ZooKeeper;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How long from launching three new nodes until the first of them can name a leader?
 *
 * <p>Not like for like, in the peers' favour: theirs is the servers' own leader, and no application leads yet.
 */
public record Launch(Plan plan) implements Section {
    @Override
    public void run(Lab lab, Report report) {
        Samples ours = measure("Evenkeel", () -> new Daemons(lab, 3), report);
        if (plan.peers.contains(Plan.Tuning.DEFAULT)) {
            Samples etcd = measure("etcd", () -> new Etcd(lab, List.of()), report);
            report.value("Evenkeel's median over etcd's", ours.median() / etcd.median());
            Samples zooKeeper = measure(
                    "ZooKeeper", () -> new ZooKeeper(lab, ZooKeeper.DEFAULT_TICK, ZooKeeper.DEFAULT_FLAGS), report);
            report.atMost("Evenkeel's median over ZooKeeper's", ours.median() / zooKeeper.median(), 1);
        }
        if (plan.peers.contains(Plan.Tuning.TUNED)) {
            Samples tuned = measure("etcd tuned to 30/300ms", () -> new Etcd(lab, Etcd.TUNED), report);
            report.value("Evenkeel's median over tuned etcd's", ours.median() / tuned.median());
        }
    }

    /** The first launch is not counted: it loads the programs from disk, and this JVM's client classes. */
    private Samples measure(String name, Callable<Servers> launch, Report report) {
        List<Double> millis = new ArrayList<>();
        for (int trial = 0; trial <= plan.trials(25); trial++) {
            long began = System.nanoTime();
            try (Servers servers = launch.call()) {
                servers.awaitLeader();
                millis.add((System.nanoTime() - began) / 1e6);
            } catch (Exception e) {
                report.broke(name + ", launch " + (trial + 1), e);
                break;
            }
        }
        return report.figure(name + ", ms", Samples.of(millis.stream().skip(1).toList()));
    }
}
