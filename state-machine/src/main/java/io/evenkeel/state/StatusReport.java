package io.evenkeel.state;

import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HandoverStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.policy.NodeFigures;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.Verdict;
import java.util.List;
import java.util.Optional;

/** The replicated part of the status. */
final class StatusReport {
    private StatusReport() {}

    static ClusterStatus of(Cluster cluster, List<String> ranking, String digest) {
        Verdict verdict = verdict(cluster, ranking);
        JobState job = cluster.jobs.defaultJob();
        ClusterStatus.Builder status = ClusterStatus.newBuilder()
                .setToken(job.getToken())
                .setCycle(cluster.cycle())
                .setCycleTimeMillis(cluster.cycleWallMillis())
                .setDigest(digest)
                .setNamedJobs(cluster.jobs.size() - 1)
                .setVacantJobs(cluster.jobs.vacantNamed())
                .addAllVacantJobNames(cluster.jobs.firstVacantNames())
                .setVersion(cluster.version.status(cluster.members.all(), cluster.nowMillis()))
                .setReason(verdict.reason())
                .setExplanation(verdict.explanation())
                .setMoveProgress(Figures.shown(verdict.progress()))
                .setPolicy(cluster.settings.inForce().get(PolicySettings.NAME))
                .setMode(cluster.judge.advises() ? "advise" : "auto")
                .putAllFigures(Figures.ofCluster(cluster))
                .setCapacity(cluster.capacity().advice())
                .putAllSettings(cluster.settings.inForce().effective())
                .addAllWarnings(cluster.settings.warnings())
                .addAllMoves(cluster.history.counts());
        cluster.sessions
                .find(job.getSession())
                .ifPresent(session -> status.setLeader(job.getHolder()).setGraceMillis(session.getGraceMillis()));
        if (verdict.moves()) {
            status.setRecommended(verdict.target());
        } else if (ranking.contains(cluster.leader()) && !job.hasIntent()) {
            status.setRecommended(cluster.leader());
        }
        if (job.hasIntent()) {
            status.setHandover(handover(job));
        }
        String leader = cluster.leader();
        cluster.members
                .all()
                .forEach(member ->
                        status.addMembers(member(cluster, member, member.id().equals(leader), verdict.target())));
        return status.build();
    }

    /** The log names a lapsed holder as leader until its session expires, which takes a majority. */
    static Optional<MemberStatus> unseatedHolder(Cluster cluster) {
        return cluster.members.find(cluster.leader()).map(holder -> member(cluster, holder, false, ""));
    }

    /** The last cycle's verdict, unless something has happened that outranks it. */
    private static Verdict verdict(Cluster cluster, List<String> ranking) {
        JobState job = cluster.jobs.defaultJob();
        if (!job.hasIntent()
                && cluster.members
                        .find(cluster.leader())
                        .filter(Member::isDrained)
                        .isPresent()) {
            return JobReport.stuckOnDrained(job);
        }
        if (ranking.isEmpty()) {
            return Verdict.stay("no_eligible_node", "No member may lead: each is never-lead, ineligible or starting.");
        }
        if (job.hasIntent()) {
            return JobReport.handingOver(job.getIntent());
        }
        if (cluster.leader().isEmpty()) {
            return new Verdict(ranking.get(0), "no_leader", "No member leads; " + ranking.get(0) + " ranks first.", 1);
        }
        Verdict verdict = cluster.judge.verdict();
        if (verdict.moves() && cluster.judge.advises()) {
            return Verdict.advised(verdict.target(), verdict.explanation());
        }
        return verdict;
    }

    static HandoverStatus handover(JobState job) {
        Intent intent = job.getIntent();
        HandoverStatus.Builder handover = HandoverStatus.newBuilder()
                .setFrom(job.getHolder())
                .setAwaitsRun(intent.getAwaitsRun())
                .setReason(intent.getReason());
        return (intent.getTarget().isEmpty() ? handover : handover.setTo(intent.getTarget())).build();
    }

    private static MemberStatus member(Cluster cluster, Member member, boolean leads, String target) {
        MemberStatus.Builder status = MemberStatus.newBuilder()
                .setId(member.id())
                .setAddress(member.peer().getAddress())
                .setAppAddress(member.profile().getAppAddress())
                .setPriority(member.profile().getPriority())
                .setNeverLead(member.profile().getNeverLead())
                .setDrained(member.isDrained())
                .setNamedJobs(cluster.jobs.heldBy(member.id()).count())
                .setJobsCost(cluster.jobs.heldBy(member.id()).measuredCost())
                .setOldestVersion(member.profile().getOldestVersion())
                .setNewestVersion(member.profile().getNewestVersion())
                .putAllDisagrees(cluster.settings.disagreements(member.id()));
        if (member.reports().hasLoad()) {
            status.setSample(Figures.shown(member.reports().load()));
        } else if (!member.reports().problem().isEmpty()) {
            status.setSampleProblem(member.reports().problem());
        }
        Optional<NodeFigures> figures = cluster.judge.policy().figuresOf(member.id());
        figures.ifPresent(known ->
                status.setAverage(Figures.shown(known.average())).putAllFigures(Figures.shown(known.figures())));

        if (leads) {
            return status.setRole("leader").build();
        }
        boolean candidate = member.isCandidate(cluster.warmUp());
        Optional<String> why = candidate ? Optional.empty() : member.whyDemoted(cluster.nowMillis(), cluster.rules());
        if (why.isPresent()) {
            return status.setRole("demoted").setWhy(why.get()).build();
        }
        boolean considered = member.id().equals(target)
                || (candidate && figures.filter(NodeFigures::considered).isPresent());
        return status.setRole(considered ? "candidate" : "follower").build();
    }
}
