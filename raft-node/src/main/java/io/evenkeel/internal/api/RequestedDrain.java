package io.evenkeel.internal.api;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.policy.PolicySettings;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One drain that an operator asked for, followed in the local view until the member is empty or nothing more moves. */
final class RequestedDrain {
    private static final int MAX_LISTED = 20;
    private static final long MAX_TIME_TO_ANSWER_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final LocalView view;
    private final Timing timing;
    private final String id;
    private final int heldBefore;

    RequestedDrain(LocalView view, Timing timing, String id) {
        this.view = view;
        this.timing = timing;
        this.id = id;
        this.heldBefore = held(view.cluster()).size();
    }

    DrainResult awaitEnd(long deadline) throws InterruptedException {
        long answerNanos = deadline - Math.min(MAX_TIME_TO_ANSWER_NANOS, (deadline - System.nanoTime()) / 4);
        ClusterView seen = view.cluster();
        long stuckNanos = System.nanoTime() + lullNanos(seen);
        while (true) {
            ClusterView cluster = view.cluster();
            List<JobState> held = held(cluster);
            long now = System.nanoTime();
            boolean moving = held.stream().anyMatch(JobState::hasIntent);
            if (moving || cluster.handovers() != seen.handovers()) {
                stuckNanos = now + lullNanos(cluster);
            }
            boolean hopeless = !moving
                    && held.stream()
                            .flatMap(cluster::possibleSuccessors)
                            .findAny()
                            .isEmpty();
            if (hopeless || now - stuckNanos >= 0 || now - answerNanos >= 0) {
                return result(cluster, held);
            }
            seen = cluster;
            // The jobs are gone through outside the condition, which runs under a lock that the core's thread takes.
            view.await(next -> next.index() != cluster.index(), now + Math.min(stuckNanos - now, answerNanos - now));
        }
    }

    /** After this long with no hand-over, none is about to begin. */
    private long lullNanos(ClusterView cluster) {
        return 2
                * (timing.leaseNanos()
                        + cluster.settings().get(PolicySettings.CYCLE).toNanos());
    }

    private List<JobState> held(ClusterView cluster) {
        return cluster.jobs().values().stream()
                .filter(job -> Jobs.isHeld(job) && job.getHolder().equals(id))
                .toList();
    }

    private DrainResult result(ClusterView cluster, List<JobState> held) {
        DrainResult.Builder result = DrainResult.newBuilder()
                .setMoved(Math.max(0, heldBefore - held.size()))
                .setRemaining(held.size());
        held.stream().limit(MAX_LISTED).forEach(job -> result.addJobs(explained(cluster, job)));
        return result.build();
    }

    private JobStatus.Builder explained(ClusterView cluster, JobState job) {
        JobStatus.Builder status = cluster.jobStatus(job.getName()).toBuilder();
        if (job.hasIntent()) {
            return status.setExplanation(RequestedHandover.underWay(job));
        }
        boolean offeredElsewhere = job.getCandidatesList().stream()
                .anyMatch(other -> !other.getNode().equals(id));
        return status.setReason("no_eligible_node")
                .setExplanation(
                        offeredElsewhere
                                ? "The other members that offer it are drained, down, resting or not eligible."
                                : "No other member offers it.");
    }
}
