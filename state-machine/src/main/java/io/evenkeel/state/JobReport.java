package io.evenkeel.state;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.JobMove;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.placement.JobVerdicts;
import io.evenkeel.state.policy.Verdict;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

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
        return explain(status, verdict(view, job));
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

    static Verdict handingOver(Intent intent) {
        return new Verdict(intent.getTarget(), "handing_over", intent.getExplanation(), 1);
    }

    static Verdict stuckOnDrained(JobState job) {
        return Verdict.stay("no_candidate", job.getHolder() + " is drained, but no other node can take over.");
    }

    private static Verdict verdict(ClusterView view, JobState job) {
        if (job.hasIntent()) {
            return handingOver(job.getIntent());
        }
        Optional<String> other = view.possibleSuccessors(job).findFirst();
        if (!Jobs.isHeld(job)) {
            return other.map(id -> Verdict.stay(
                            "no_leader", "It is granted once " + id + " or another that offers it answers."))
                    .orElseGet(() -> Verdict.stay(
                            "no_eligible_node", "No node that offers it may lead it" + firstObjection(view, job)));
        }
        if (view.member(job.getHolder()).filter(ClusterView.Member::drained).isPresent()) {
            return stuckOnDrained(job);
        }
        return other.isPresent()
                ? JobVerdicts.of(job, view.lookahead())
                : Verdict.stay(
                        "no_candidate", "No other node offers it and may take over from " + job.getHolder() + ".");
    }

    /** The end of a sentence. A job that nobody holds has a candidate, or it would not exist. */
    private static String firstObjection(ClusterView view, JobState job) {
        Candidate first = job.getCandidates(0);
        ClusterView.Member member = view.member(first.getNode()).orElseThrow();
        Profile profile = Objects.requireNonNullElse(member.profile(), Profile.getDefaultInstance());
        String why = Stream.of(
                        member.drained() ? "it is drained" : "",
                        profile.getNeverLead() ? "it is set to never-lead" : "",
                        profile.getIneligible(),
                        first.getUnavailable())
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("it is starting");
        return Reasons.extend("; " + member.id() + ", for one, may not: ", why);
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
