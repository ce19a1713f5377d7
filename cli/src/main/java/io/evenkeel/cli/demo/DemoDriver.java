package io.evenkeel.cli.demo;

import io.evenkeel.cli.cluster.AdminClient;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.policy.PolicySettings;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Predicate;

/** What every step of the demo does: load a node, and wait for the cluster to answer. */
final class DemoDriver {
    @FunctionalInterface
    interface Condition {
        boolean test(ClusterStatus status) throws InterruptedException;
    }

    static final Duration POLL = Duration.ofMillis(250);
    static final double CALM_LOAD = 50;

    static final Duration CYCLE = PolicySettings.defaults().get(PolicySettings.CYCLE);
    private static final double FULL_LOAD = 80;
    private static final int MAX_BUSY_LOOPS = 7;

    private final LocalCluster processes;
    private final Narrator narrator;
    private final AdminClient cluster;
    private final Duration stepTimeout;

    DemoDriver(LocalCluster processes, Narrator narrator, AdminClient cluster, Duration stepTimeout) {
        this.processes = processes;
        this.narrator = narrator;
        this.cluster = cluster;
        this.stepTimeout = stepTimeout;
    }

    static double load(ClusterStatus status, String id) {
        return status.getMembersList().stream()
                .filter(member -> member.getId().equals(id))
                .mapToDouble(MemberStatus::getSample)
                .sum();
    }

    /** On a crowded machine one thread gets only a share of a core, so more are added until the node is full. */
    void fill(String id, Predicate<ClusterStatus> enough) throws IOException, InterruptedException {
        ClusterStatus status;
        int loops = 0;
        do {
            for (int more = loops + 1; more > 0; more--, loops++) {
                processes.order(id, DemoNode.BURN);
            }
            // The next sample covers time before the loops began.
            status = watchFor(CYCLE.multipliedBy(5).dividedBy(2));
        } while (loops < MAX_BUSY_LOOPS && !enough.test(status) && load(status, id) < FULL_LOAD);
    }

    /** By the clock, since cycles that bring no news are slow to reach the status. */
    ClusterStatus watchFor(Duration time) throws IOException, InterruptedException {
        Duration end = narrator.elapsed().plus(time);
        return await("a leader", POLL, status -> {
            narrator.showLoads(status);
            return status.hasLeader() && narrator.elapsed().compareTo(end) >= 0;
        });
    }

    ClusterStatus await(String what, Duration poll, Condition done) throws IOException, InterruptedException {
        Duration deadline = narrator.elapsed().plus(stepTimeout);
        String last = "";
        while (narrator.elapsed().compareTo(deadline) < 0) {
            narrator.pause(poll);
            processes.requireAlive();
            try {
                ClusterStatus status = cluster.status();
                if (done.test(status)) {
                    return status;
                }
                last = status.hasProblem() ? status.getProblem() : status.getExplanation();
            } catch (UnreachableException e) {
                last = String.valueOf(e.getMessage());
            }
        }
        throw new Failure("waited " + stepTimeout.toSeconds() + " s in vain for " + what + ": " + last);
    }

    String since(Duration then) {
        return Formats.decimal(narrator.elapsed().minus(then).toMillis() / 1000.0, 1) + " s";
    }
}
