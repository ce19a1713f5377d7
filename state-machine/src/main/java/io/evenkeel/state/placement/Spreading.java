package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.placement.Plan.Node;
import io.evenkeel.state.placement.Plan.Option;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Gives newcomers their share in few moves: the jobs for which they have a higher priority than the holder, and then
 * the largest jobs of the heaviest nodes. No job moves twice, or to anyone else.
 */
final class Spreading {
    /** A job moves only across a gap of this many times its weight, which it narrows by two thirds at least. */
    private static final double LEAST_GAP = 1.5;

    private final Plan plan;
    private final Balancer balancer;
    private final Set<Member> newcomers;
    private final Set<Member> putOff = new LinkedHashSet<>();

    Spreading(Plan plan, Balancer balancer, List<Member> newcomers) {
        this.plan = plan;
        this.balancer = balancer;
        this.newcomers = new LinkedHashSet<>(newcomers);
    }

    /** Returns the newcomers that were refused a job for their load, and so are still owed. */
    Set<Member> plan(Function<Member, List<JobState>> movable) {
        Map<Node, Deque<JobState>> left = new LinkedHashMap<>();
        for (Node source : plan.nodes()) {
            Deque<JobState> jobs = new ArrayDeque<>();
            for (JobState job : plan.largestFirst(movable.apply(source.member))) {
                double own = priorityAt(source, job);
                if (!move(job, source, option -> option.priority() > own)) {
                    jobs.add(job);
                }
            }
            left.put(source, jobs);
        }
        while (true) {
            left.values().removeIf(Deque::isEmpty);
            if (left.isEmpty()) {
                return putOff;
            }
            Map.Entry<Node, Deque<JobState>> heaviest =
                    Collections.max(left.entrySet(), Comparator.comparingDouble(entry -> entry.getKey().weight));
            Node source = heaviest.getKey();
            JobState job = heaviest.getValue().remove();
            double own = priorityAt(source, job);
            double heaviestTarget = source.weight - LEAST_GAP * plan.weightOf(job);
            move(job, source, option -> option.priority() >= own && option.node().weight <= heaviestTarget);
        }
    }

    private boolean move(JobState job, Node source, Predicate<Option> isBetter) {
        List<Option> options = new ArrayList<>();
        for (Option option : plan.options(job)) {
            Member member = option.node().member;
            if (isBetter.test(option) && newcomers.contains(member) && balancer.hasClaimOn(member, job)) {
                if (isNoWorse(option.node(), source, job)) {
                    options.add(option);
                } else {
                    putOff.add(member);
                }
            }
        }
        Optional<Option> best = options.stream().min(Placement.PREFERRED_THEN_LIGHTEST);
        best.ifPresent(option -> plan.assign(job, option.node()));
        return best.isPresent();
    }

    /** A job is not sent where it would be shed again. */
    private boolean isNoWorse(Node target, Node source, JobState job) {
        PlacementSettings settings = balancer.settings();
        double margin = balancer.trend(source.member.id())
                .map(trend -> trend.margin(settings))
                .orElse(LoadTrend.MARGIN);
        return target.trouble <= source.trouble
                && settings.strain(target.recentLoad() + plan.costOf(job))
                        <= settings.strain(source.recentLoad()) + margin;
    }

    private static double priorityAt(Node node, JobState job) {
        return Jobs.candidate(job, node.member.id()).map(Candidate::getPriority).orElse(0.0);
    }
}
