package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.BalancerState;
import io.evenkeel.proto.internal.CycleOrBuilder;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.JudgeState;
import io.evenkeel.proto.internal.MemberState;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import io.evenkeel.state.members.Reports;
import io.evenkeel.state.members.SamplingRules;
import io.evenkeel.state.policy.NodeFigures;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.Round;
import io.evenkeel.state.policy.Verdict;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs the cycles that are waiting for an entry through a copy of the policy, to tell whether they may go on waiting.
 * They may unless they would change the verdict, could move a named job, or change what an operator sees of a
 * member or of a job's cost.
 */
public final class Lookahead {
    private static final double NOTABLE_PROGRESS = 0.1;

    /**
     * The part of the replicated state that cycles act on.
     *
     * @param shares how many named jobs each member is to hold
     */
    public record Start(
            Settings settings,
            List<MemberState> members,
            JudgeState judge,
            BalancerState balancer,
            Map<String, JobState> jobs,
            Map<String, Integer> shares,
            String leader,
            long cycle,
            long nowMillis) {}

    /** @param standing whatever bears on its rank, apart from its load */
    private record Shown(double load, double average, List<Boolean> standing) {}

    private final String leader;
    private final double delta;
    private final SamplingRules rules;
    private final Members members;
    private final Judge judge;
    private final Balancer balancer;
    private final Map<String, JobState> jobs;
    private final Map<String, Integer> shares;
    private final Verdict logged;
    private final List<Shown> shown;
    private long cycle;
    private long nowMillis;

    public Lookahead(Start start) {
        leader = start.leader();
        delta = start.settings().get(PolicySettings.CHANGE_DELTA);
        rules = SamplingRules.of(start.settings());
        members = new Members(start.members(), 0);
        judge = new Judge(start.judge(), start.settings());
        cycle = start.cycle();
        nowMillis = start.nowMillis();
        balancer = new Balancer(start.balancer(), members, start.settings(), cycle, nowMillis);
        jobs = start.jobs();
        shares = start.shares();
        logged = judge.verdict();
        shown = show();
    }

    /** Takes the next cycle, and says whether it must go into the log at once. */
    public boolean isUrgentAfter(CycleOrBuilder next) {
        long elapsedMillis = rules.elapsedMillis(next);
        cycle++;
        nowMillis += elapsedMillis;
        members.take(next.getSamplesList(), nowMillis, rules);
        judge.judge(Round.of(elapsedMillis, members.readings(rules, warmUp()), leader), nowMillis);
        balancer.observe(cycle, nowMillis, rules, id -> shares.getOrDefault(id, 0));
        List<Shown> now = show();
        return verdictHasChanged()
                || !balancer.overloaded().isEmpty()
                || !balancer.owed().isEmpty()
                || next.getSamplesList().stream().anyMatch(this::hasNotableCost)
                || IntStream.range(0, now.size()).anyMatch(i -> differ(shown.get(i), now.get(i)));
    }

    private boolean hasNotableCost(Sample sample) {
        return sample.getJobCostsMap().entrySet().stream()
                .anyMatch(cost -> apart(
                        cost.getValue(),
                        jobs.getOrDefault(cost.getKey(), JobState.getDefaultInstance())
                                .getCost()));
    }

    private boolean verdictHasChanged() {
        Verdict verdict = judge.verdict();
        return (verdict.moves() && !judge.advises())
                || !verdict.target().equals(logged.target())
                || Math.abs(verdict.progress() - logged.progress()) >= NOTABLE_PROGRESS
                || !(verdict.reason().equals(logged.reason()) || (verdict.isAtRest() && logged.isAtRest()));
    }

    /** Two samples can differ by twice their noise, so one that is near the average is no news. */
    private boolean differ(Shown before, Shown after) {
        boolean jumped = apart(after.load(), before.load())
                && (apart(after.load(), before.average()) || apart(before.load(), before.average()));
        return jumped
                || apart(after.average(), before.average())
                || !after.standing().equals(before.standing());
    }

    private boolean apart(double one, double other) {
        return Math.abs(one - other) > delta || Double.isNaN(one) != Double.isNaN(other);
    }

    private List<Shown> show() {
        List<Shown> all = new ArrayList<>();
        for (Member member : members.all()) {
            Reports reports = member.reports();
            all.add(new Shown(
                    reports.load(),
                    judge.policy()
                            .figuresOf(member.id())
                            .map(NodeFigures::average)
                            .orElse(Double.NaN),
                    List.of(
                            reports.hasLoad(),
                            reports.isUnheard(),
                            reports.isStale(),
                            rules.isSilence(reports.missed()),
                            member.backOffMillis(nowMillis) > 0,
                            member.isCandidate(warmUp()))));
        }
        return all;
    }

    private long warmUp() {
        return judge.policy().warmUp(rules.warmUp(), cycle);
    }
}
