package io.evenkeel.cli.demo;

import static java.util.stream.Collectors.joining;

import io.evenkeel.cli.cluster.AdminClient;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.client.internal.Address;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.policy.PolicySettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** The demo's story. Each step is checked against what the cluster itself reports. */
final class DemoScript {
    private static final Duration POLL = DemoDriver.POLL;
    private static final Duration QUICK_POLL = Duration.ofMillis(40);
    static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(5);
    private static final long WARM_CYCLE = PolicySettings.defaults().get(PolicySettings.WARM_UP);

    private static final int NODES_IN_STORY = 3;

    private final Map<String, Address> addresses;
    private final LocalCluster processes;
    private final Narrator narrator;
    private final DemoDriver driver;
    private final AdminClient cluster;

    DemoScript(Map<String, Address> addresses, LocalCluster processes, Narrator narrator, AdminClient cluster) {
        this.addresses = addresses;
        this.processes = processes;
        this.narrator = narrator;
        this.cluster = cluster;
        this.driver = new DemoDriver(processes, narrator, cluster, Duration.ofSeconds(30 + 5L * addresses.size()));
    }

    void run() throws IOException, InterruptedException {
        ClusterStatus calm = found();
        ClusterStatus moved = overload(calm);
        kill(moved, calm.getLeader());
        new JobsScript(driver, processes, narrator, cluster)
                .run(addresses.keySet(), calm.getLeader(), moved.getLeader());
    }

    /** Reports any further change of leader until the demo has run this long, or the user stops it. */
    void lingerUntil(Duration end) throws InterruptedException {
        if (narrator.elapsed().compareTo(end) >= 0) {
            return;
        }
        String endpoints = addresses.values().stream().map(Address::toString).collect(joining(","));
        narrator.beginStep("The cluster stays up for you to explore; Ctrl-C ends it. For example:");
        narrator.say("    evenkeel status --endpoints " + endpoints);
        narrator.say("    evenkeel jobs --endpoints " + endpoints);
        try {
            long token = cluster.status().getToken();
            while (narrator.elapsed().compareTo(end) < 0) {
                narrator.pause(POLL);
                ClusterStatus status = cluster.status();
                if (status.hasLeader() && status.getToken() > token) {
                    token = status.getToken();
                    narrator.say(status.getLeader() + " leads, token " + token + ". "
                            + recordOf(status).getExplanation());
                }
            }
        } catch (CancellationException enough) {
            narrator.say("Stopping.");
        }
    }

    private ClusterStatus found() throws IOException, InterruptedException {
        narrator.say("Started " + addresses.size() + " nodes on this machine, each in a process of its own.");
        ClusterStatus led = driver.await("a first leader", POLL, ClusterStatus::hasLeader);
        narrator.say(led.getLeader() + " leads, token " + led.getToken() + ".");
        narrator.say("Dashboard: " + dashboardOf(led.getLeader()));
        narrator.say("Load is each process's CPU time against half a core; * marks the leader.");
        return driver.await("a calm cluster", POLL, status -> {
            narrator.showLoads(status);
            // Not every node need be ready: on a slow machine one may be serving a back-off from the start.
            return status.hasLeader()
                    && status.getCycle() >= WARM_CYCLE
                    && DemoDriver.load(status, status.getLeader()) < DemoDriver.CALM_LOAD
                    && status.getMembersList().stream()
                                    .filter(DemoScript::isReady)
                                    .count()
                            >= NODES_IN_STORY;
        });
    }

    private ClusterStatus overload(ClusterStatus calm) throws IOException, InterruptedException {
        String busy = calm.getLeader();
        narrator.beginStep("A noisy neighbour starts a busy loop on " + busy + ", the leader.");
        Duration began = narrator.elapsed();
        driver.fill(busy, status -> status.getToken() != calm.getToken());
        ClusterStatus moved = driver.await("a hand-over away from " + busy, POLL, status -> {
            boolean changed = status.hasLeader() && status.getToken() > calm.getToken();
            if (!changed) {
                narrator.showLoads(status);
            }
            return changed;
        });
        HistoryRecord record = expect(moved, "load");
        narrator.say("Hand-over: " + moved.getLeader() + " leads, token " + moved.getToken() + ", "
                + driver.since(began) + " after the load began.");
        narrator.say("Why: " + record.getExplanation());
        ClusterStatus settled = driver.watchFor(DemoDriver.CYCLE.multipliedBy(2));
        if (settled.getToken() != moved.getToken()) {
            throw new Failure("the leader changed again: " + recordOf(settled).getExplanation());
        }
        HistoryRecord timed = recordOf(settled);
        if (timed.hasGapMillis()) {
            narrator.say("The cluster had no leader for " + (timed.getGapIsAtLeast() ? "at least " : "")
                    + Formats.decimal(timed.getGapMillis(), 0) + " ms.");
        }
        return settled;
    }

    private static boolean isReady(MemberStatus member) {
        return member.hasAverage()
                && !member.hasWhy()
                && member.hasSample()
                && member.getSample() < DemoDriver.CALM_LOAD;
    }

    private void kill(ClusterStatus before, String busy) throws IOException, InterruptedException {
        String victim = before.getLeader();
        Duration killed = narrator.elapsed();
        long pid = processes.kill(victim);
        narrator.beginStep("Killed " + victim + ", the new leader, with kill -9 " + pid + ".");
        ClusterStatus after = driver.await(
                "a failover", QUICK_POLL, status -> status.hasLeader() && status.getToken() > before.getToken());
        String took = driver.since(killed);
        HistoryRecord record = expect(after, "failover");
        if (after.getLeader().equals(busy)) {
            throw new Failure("the failover went to " + busy + ", the busy node");
        }
        narrator.say("Failover: " + after.getLeader() + " leads, token " + after.getToken() + ", " + took
                + " after the kill. " + busy + ", still busy, was passed over.");
        narrator.say("Why: " + record.getExplanation());
    }

    private HistoryRecord expect(ClusterStatus status, String reason) throws InterruptedException {
        HistoryRecord record = recordOf(status);
        if (!record.getReason().equals(reason) || !record.getOutcome().equals(MoveOutcomes.COMPLETED)) {
            throw new Failure("expected a completed '" + reason + "' move, but the history says '" + record.getReason()
                    + "', " + record.getOutcome() + "; is this machine overloaded? " + record.getExplanation());
        }
        return record;
    }

    /** The record that began this turn. Another node may answer, and be a moment behind. */
    private HistoryRecord recordOf(ClusterStatus status) throws InterruptedException {
        Duration deadline = narrator.elapsed().plus(ANSWER_TIMEOUT);
        while (narrator.elapsed().compareTo(deadline) < 0) {
            for (HistoryRecord record : cluster.history(Jobs.DEFAULT, 0).getRecordsList()) {
                if (record.getToken() == status.getToken()) {
                    return record;
                }
            }
            narrator.pause(QUICK_POLL);
        }
        throw new Failure("the history has no record of token " + status.getToken());
    }

    private String dashboardOf(String id) {
        return "http://" + Objects.requireNonNull(addresses.get(id)).http() + "/";
    }
}
