package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Daemons;
import io.evenkeel.benchmarks.rig.Etcd;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Servers;
import io.evenkeel.benchmarks.rig.ZooKeeper;
import io.evenkeel.internal.protocol.membership.MembershipConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How long from launching three new nodes until the first of them can name a leader? New nodes first listen for a
 * running cluster, which safe founding needs, so the target leaves that time out.
 *
 * <p>Not like for like, in the peers' favour: theirs is the servers' own leader, and no application leads yet.
 */
public record Launch(Plan plan) implements Section {
    private static final String RESTART = "Evenkeel, restarted after all were killed";

    @Override
    public void run(Lab lab, Report report) {
        Samples ours = measure("Evenkeel", () -> new Daemons(lab, 3), report);
        double workMillis = ours.median() - MembershipConfig.MAX_LISTENING_NANOS / 1e6;
        report.value("Evenkeel's median less its listening, ms", workMillis);
        report.attempt(RESTART, () -> report.figure(RESTART + ", ms", restarts(lab)));
        if (plan.peers.contains(Plan.Tuning.DEFAULT)) {
            Samples etcd = measure("etcd", () -> new Etcd(lab, List.of()), report);
            report.value("Evenkeel's median over etcd's", ours.median() / etcd.median());
            Samples zooKeeper = measure(
                    "ZooKeeper", () -> new ZooKeeper(lab, ZooKeeper.DEFAULT_TICK, ZooKeeper.DEFAULT_FLAGS), report);
            report.value("Evenkeel's median over ZooKeeper's", ours.median() / zooKeeper.median());
            report.atMost("Evenkeel's median less its listening, over ZooKeeper's", workMillis / zooKeeper.median(), 1);
        }
        if (plan.peers.contains(Plan.Tuning.TUNED)) {
            Samples tuned = measure("etcd tuned to 30/300ms", () -> new Etcd(lab, Etcd.TUNED), report);
            report.value("Evenkeel's median over tuned etcd's", ours.median() / tuned.median());
        }
    }

    /** These do not listen, but wait for the last leader's lease to run out. */
    private Samples restarts(Lab lab) throws Exception {
        List<Double> millis = new ArrayList<>();
        Daemons nodes = new Daemons(lab, 3);
        try {
            for (int trial = 0; trial < plan.trials(25); trial++) {
                nodes.awaitAll(lab);
                long began = System.nanoTime();
                nodes = nodes.restart(lab);
                nodes.awaitLeader();
                millis.add((System.nanoTime() - began) / 1e6);
            }
        } finally {
            nodes.close();
        }
        return Samples.of(millis);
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
