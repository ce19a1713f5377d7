package io.evenkeel.state;

import io.evenkeel.proto.internal.Advice;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.placement.Assignment;
import io.evenkeel.state.placement.JobVerdicts;
import io.evenkeel.state.placement.Placement;
import io.evenkeel.state.policy.Words;
import java.util.ArrayList;
import java.util.List;

/** The hand-overs that the cluster begins by itself in batches: for load, for a newcomer's share, and for a drain. */
final class Rebalancing {
    private static final int MAX_NODES_NAMED = 3;

    private final Cluster cluster;
    private final Placement placement;
    private final Handovers handovers;

    Rebalancing(Cluster cluster, Placement placement, Handovers handovers) {
        this.cluster = cluster;
        this.placement = placement;
        this.handovers = handovers;
    }

    /** Follows each cycle that is fresh. */
    void actOnCycle(List<String> unreachable) {
        for (Member hot : cluster.balancer.overloaded()) {
            List<Assignment> leaving = placement.shed(hot, unreachable);
            cluster.balancer.reviewed(hot);
            begin(leaving, Reasons.LOAD, explainLoad(hot, leaving.size()));
        }
        List<Member> owed = cluster.balancer.owed();
        if (!owed.isEmpty()) {
            serve(owed, unreachable);
        }
    }

    /** A job that no other node can take stays on a drained one until some node can. */
    void emptyDrainedNodes(List<String> unreachable) {
        for (Member member : cluster.members.all()) {
            if (member.isDrained()) {
                List<JobState> leaving = new ArrayList<>(cluster.jobs.namedOn(member.id()));
                if (cluster.leader().equals(member.id())) {
                    leaving.add(cluster.jobs.defaultJob());
                }
                leaving.removeIf(JobState::hasIntent);
                handovers.begin(
                        placement.targets(leaving, unreachable),
                        Reasons.DRAINED,
                        Reasons.explain(Reasons.DRAINED, member.id(), ""));
            }
        }
    }

    private void serve(List<Member> owed, List<String> unreachable) {
        Placement.Spread spread = placement.spread(owed, unreachable);
        begin(spread.assignments(), Reasons.BALANCE, explainShares(spread.assignments()));
        boolean onlyAdvised = cluster.judge.advises() && !spread.assignments().isEmpty();
        for (Member member : owed) {
            if (onlyAdvised || spread.putOff().contains(member) || unreachable.contains(member.id())) {
                cluster.balancer.serveLater();
            } else {
                cluster.balancer.served(member);
            }
        }
    }

    private void begin(List<Assignment> moves, String reason, String explanation) {
        if (cluster.judge.advises()) {
            advise(moves, reason, explanation);
        } else {
            handovers.begin(moves, reason, explanation);
        }
    }

    /** Only jobs that had no advice standing go on record. */
    private void advise(List<Assignment> moves, String reason, String explanation) {
        long cycle = cluster.cycle();
        List<HistoryRecord.Builder> news = new ArrayList<>();
        for (Assignment move : moves) {
            JobState job = move.job();
            if (!JobVerdicts.isStanding(job, cycle)) {
                HistoryRecord.Builder record = handovers
                        .draftOf(job, reason, explanation)
                        .setTo(move.target().id())
                        .setOutcome(MoveOutcomes.ADVISED)
                        .setToken(job.getToken());
                news.add(cluster.dated(record, cluster.cycleWallMillis()));
            }
            if (!JobVerdicts.isStanding(job, cycle + JobVerdicts.ADVICE_STANDS_CYCLES / 2)
                    || !job.getAdvice().getReason().equals(reason)) {
                cluster.jobs.put(job.toBuilder()
                        .setAdvice(Advice.newBuilder()
                                .setTarget(move.target().id())
                                .setReason(reason)
                                .setExplanation(explanation)
                                .setCycle(cycle)));
            }
        }
        cluster.history.addInBatches(news);
    }

    private String explainLoad(Member hot, int leaving) {
        int held = cluster.jobs.heldBy(hot.id()).count();
        return hot.id() + " was at " + Words.number(hot.reports().load()) + ", and moving " + leaving + " of its "
                + Words.count(held, "named job") + " to nodes with more room was worth the price.";
    }

    private static String explainShares(List<Assignment> moves) {
        List<String> ids = moves.stream()
                .map(move -> move.target().id())
                .distinct()
                .sorted()
                .toList();
        String who = ids.size() > MAX_NODES_NAMED ? ids.size() + " nodes" : String.join(" and ", ids);
        return who + " had joined, returned or newly offered, and had less than a fair share or a higher priority.";
    }
}
