package io.evenkeel.state;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.JobMove;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.policy.Verdict;

/** The replicated part of one job's status. */
final class JobReport {
    private JobReport() {}

    static JobStatus of(ClusterView view, String name) {
        JobStatus.Builder status = JobStatus.newBuilder().setName(name);
        JobState job = view.jobs().get(name);
        if (job == null) {
            return explain(status, absent(view));
        }
        status.setToken(job.getToken()).setCandidates(job.getCandidatesCount());
        if (Jobs.isHeld(job)) {
            status.setLeader(job.getHolder());
        }
        if (job.hasLastMove()) {
            status.setLastMove(lastMove(job));
        }
        if (job.hasIntent()) {
            status.setHandover(StatusReport.handover(job));
        }
        if (name.equals(Jobs.DEFAULT)) {
            return ofDefault(status, view.status());
        }
        if (job.hasCost()) {
            status.setCost(Figures.shown(job.getCost()));
        }
        return explain(status, verdict(job));
    }

    private static JobStatus ofDefault(JobStatus.Builder status, ClusterStatus cluster) {
        if (cluster.containsFigures("leader_cost")) {
            status.setCost(cluster.getFiguresOrThrow("leader_cost"));
        }
        String target = cluster.getRecommended().equals(cluster.getLeader()) ? "" : cluster.getRecommended();
        return explain(status, new Verdict(target, cluster.getReason(), cluster.getExplanation(), 0));
    }

    private static Verdict absent(ClusterView view) {
        return view.roomForJobs() > 0
                ? Verdict.stay("not_offered", "No member offers to lead it.")
                : Verdict.stay("too_many_jobs", "It cannot be offered, since " + Limits.TOO_MANY_JOBS + ".");
    }

    private static Verdict verdict(JobState job) {
        if (job.hasIntent()) {
            return new Verdict(
                    job.getIntent().getTarget(), "handing_over", job.getIntent().getExplanation(), 1);
        }
        return Jobs.isHeld(job)
                ? Verdict.stay("leader_has_room", job.getHolder() + " leads it.")
                : Verdict.stay("no_eligible_node", "No member that offers it can take it.");
    }

    private static JobMove lastMove(JobState job) {
        Move move = job.getLastMove();
        JobMove.Builder shown = JobMove.newBuilder()
                .setTo(job.getHolder())
                .setReason(move.getReason())
                .setExplanation(move.getExplanation())
                .setTimeMillis(move.getTimeMillis());
        return (move.getFrom().isEmpty() ? shown : shown.setFrom(move.getFrom())).build();
    }

    private static JobStatus explain(JobStatus.Builder status, Verdict verdict) {
        status.setReason(verdict.reason()).setExplanation(verdict.explanation());
        return (verdict.moves() ? status.setRecommended(verdict.target()) : status).build();
    }
}
