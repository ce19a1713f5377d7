package io.evenkeel.internal.api;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.status.JobHistory;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.MoveOutcomes;
import io.grpc.Status;
import java.util.Optional;
import java.util.stream.Stream;

/** One hand-over that an operator asked for, followed in the local view from its intent to its end. */
final class RequestedHandover {
    private final LocalView view;
    private final Timing timing;
    private final String to;
    private final String target;
    private final String reason;
    private final JobState before;

    /** With an empty {@code to}, the best other member is the target, and any successor will do. */
    RequestedHandover(LocalView view, Timing timing, String job, String to, String reason) {
        this.view = view;
        this.timing = timing;
        this.to = to;
        this.reason = reason;
        ClusterView cluster = view.cluster();
        this.before = Optional.ofNullable(cluster.jobs().get(job))
                .orElseThrow(() -> Replies.refusal(Status.NOT_FOUND, "no member offers a job named " + job));
        this.target = to.isEmpty() ? bestOther(cluster, before) : to;
    }

    Command.Builder command() {
        return Command.newBuilder()
                .setIntend(Intend.newBuilder()
                        .setJob(before.getName())
                        .setToken(before.getToken())
                        .setAfter(before.getHandover())
                        .setTarget(target)
                        .setReason(reason));
    }

    void requireBegun(Outcome ofCommand) throws InterruptedException {
        // A repeat is refused when the first try was committed and only its answer was lost.
        if (ofCommand.getCode() != Outcome.Code.ACCEPTED
                && !(ofCommand.getCode() == Outcome.Code.CONFLICT && hasBegun())) {
            throw Replies.refusal(Status.FAILED_PRECONDITION, ofCommand.getMessage());
        }
    }

    HistoryRecord awaitEnd(long deadline) throws InterruptedException {
        if (!view.await(cluster -> endIn(cluster).isPresent(), deadline)) {
            throw Replies.refusal(Status.DEADLINE_EXCEEDED, underWay(jobIn(view.cluster())));
        }
        HistoryRecord end = endIn(view.cluster()).orElseThrow();
        if (end.getOutcome().equals(MoveOutcomes.ABORTED)) {
            throw Replies.refusal(Status.ABORTED, end.getExplanation());
        }
        if (!to.isEmpty() && !end.getTo().equals(to)) {
            throw Replies.refusal(Status.ABORTED, to + " could not take over, so " + end.getTo() + " leads");
        }
        if (!isDefault(before)) {
            return end;
        }
        // The successor reports the gap once it leads.
        view.await(
                cluster -> endIn(cluster).filter(HistoryRecord::hasGapMillis).isPresent(),
                System.nanoTime() + timing.silenceNanos());
        return endIn(view.cluster()).orElse(end);
    }

    /** Why a hand-over that has begun has not ended. */
    static String underWay(JobState job) {
        return job.getIntent().getAwaitsRun()
                ? "The hand-over of %s waits for the scheduled run on %s. Stopping that node cuts the run short."
                        .formatted(job.getName(), job.getHolder())
                : "The hand-over is still under way.";
    }

    private boolean hasBegun() throws InterruptedException {
        long deadline = System.nanoTime() + 2 * timing.heartbeatNanos();
        view.await(cluster -> jobIn(cluster).getHandover() > before.getHandover(), deadline);
        ClusterView cluster = view.cluster();
        Intent intent = jobIn(cluster).getIntent();
        return endIn(cluster)
                .map(end -> isAsIntended(end.getReason(), end.getTo()))
                .orElseGet(() -> isAsIntended(intent.getReason(), intent.getTarget()));
    }

    private boolean isAsIntended(String itsReason, String itsTarget) {
        return itsReason.equals(reason) && (target.isEmpty() || itsTarget.equals(target));
    }

    private JobState jobIn(ClusterView cluster) {
        return cluster.jobs().getOrDefault(before.getName(), JobState.getDefaultInstance());
    }

    private Optional<HistoryRecord> endIn(ClusterView cluster) {
        if (isDefault(before)) {
            return cluster.history().stream()
                    .filter(record -> record.getHandover() > before.getHandover() && record.getJobCount() == 0)
                    .findFirst();
        }
        // A named job may share its record with many, so its own state tells whether it has moved.
        JobState job = jobIn(cluster);
        if (job.getToken() > before.getToken()) {
            return JobHistory.lastMove(cluster, job.getName());
        }
        if (job.getToken() == before.getToken() && (job.hasIntent() || job.getHandover() == before.getHandover())) {
            return Optional.empty();
        }
        return cluster.history().stream()
                .filter(record -> record.getHandover() > before.getHandover()
                        && record.getJobsList().contains(before.getName()))
                .findFirst()
                .or(() -> Optional.of(HistoryRecord.newBuilder()
                        .setOutcome(MoveOutcomes.ABORTED)
                        .setExplanation("the hand-over was given up; `evenkeel jobs` shows where the job is")
                        .build()));
    }

    /** Empty for a named job, whose successor the state machine chooses. */
    private static String bestOther(ClusterView cluster, JobState job) {
        Stream<String> able = isDefault(job) ? cluster.ranking().stream() : cluster.possibleSuccessors(job);
        return able.filter(id -> !id.equals(job.getHolder()))
                .findFirst()
                .map(id -> isDefault(job) ? id : "")
                .orElseThrow(() -> Replies.refusal(Status.FAILED_PRECONDITION, "no other member may lead"));
    }

    private static boolean isDefault(JobState job) {
        return job.getName().equals(Jobs.DEFAULT);
    }
}
