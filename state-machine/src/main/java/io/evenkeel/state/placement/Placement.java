package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import io.evenkeel.state.placement.Plan.Option;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Chooses who gets a job. It changes nothing. */
public final class Placement {
    static final Comparator<Option> PREFERRED_THEN_LIGHTEST = Comparator.<Option>comparingDouble(
                    option -> -option.priority())
            .thenComparingDouble(option -> option.node().weight);

    /** The moves, and the newcomers that are put off since they are too hot for some of their share. */
    public record Spread(List<Assignment> assignments, Set<Member> putOff) {}

    private final Members members;
    private final Jobs jobs;
    private final Balancer balancer;
    private final CostLearning costs;
    private final Supplier<Ranking> ranking;

    public Placement(Members members, Jobs jobs, Balancer balancer, CostLearning costs, Supplier<Ranking> ranking) {
        this.members = members;
        this.jobs = jobs;
        this.balancer = balancer;
        this.costs = costs;
        this.ranking = ranking;
    }

    /** For each job that nobody holds: the target of its hand-over, else the best other node, else its last holder. */
    public List<Assignment> successors(List<String> unreachable) {
        return assignAll(jobs.vacant(), unreachable);
    }

    /** The best other node for each of these held jobs that has one. */
    public List<Assignment> targets(List<JobState> leaving, List<String> unreachable) {
        return assignAll(leaving, unreachable);
    }

    /** The jobs that should leave a member which the balancer finds overloaded. */
    public List<Assignment> shed(Member hot, List<String> unreachable) {
        Plan plan = new Plan(members, jobs, balancer, unreachable, costs.unknownCost());
        new Shedding(plan, balancer, hot).plan(movable(hot));
        return plan.assignments();
    }

    public Spread spread(List<Member> newcomers, List<String> unreachable) {
        Plan plan = new Plan(members, jobs, balancer, unreachable, 0);
        Set<Member> putOff = new Spreading(plan, balancer, newcomers).plan(this::movable);
        return new Spread(plan.assignments(), putOff);
    }

    /** The nodes that could take some job that nobody holds. */
    public Set<String> wantedNodes() {
        Set<String> nodes = new TreeSet<>();
        List<JobState> vacant = jobs.vacant();
        for (Member member : members.all()) {
            if (member.takesJobs() && vacant.stream().anyMatch(job -> canTake(member, job))) {
                nodes.add(member.id());
            }
        }
        return Collections.unmodifiableSet(nodes);
    }

    public static boolean canTake(Member member, JobState job) {
        return Jobs.candidate(job, member.id())
                .filter(candidate -> isAble(candidate, member, List.of()))
                .isPresent();
    }

    static boolean isAble(Candidate candidate, Member member, List<String> unreachable) {
        return candidate.getUnavailable().isEmpty() && member.takesJobs() && !unreachable.contains(member.id());
    }

    private List<Assignment> assignAll(List<JobState> unplaced, List<String> unreachable) {
        if (unplaced.isEmpty()) {
            return List.of();
        }
        Plan plan = new Plan(members, jobs, balancer, unreachable, 0);
        List<Assignment> all = new ArrayList<>();
        for (JobState job : plan.largestFirst(unplaced)) {
            choose(plan, job).ifPresent(option -> {
                if (job.getName().equals(Jobs.DEFAULT)) {
                    all.add(new Assignment(job, option.node().member));
                } else {
                    plan.assign(job, option.node());
                }
            });
        }
        all.addAll(plan.assignments());
        return all;
    }

    private Optional<Option> choose(Plan plan, JobState job) {
        List<Option> others = new ArrayList<>();
        Option holder = null;
        for (Option option : plan.options(job)) {
            String id = option.node().member.id();
            if (id.equals(job.getIntent().getTarget())) {
                return Optional.of(option);
            } else if (id.equals(job.getHolder())) {
                holder = option;
            } else {
                others.add(option);
            }
        }
        if (others.isEmpty()) {
            return Jobs.isHeld(job) ? Optional.empty() : Optional.ofNullable(holder);
        }
        return job.getName().equals(Jobs.DEFAULT)
                ? others.stream()
                        .min(Comparator.comparing(
                                option -> option.node().member, ranking.get().bestFirst()))
                : best(others, plan.costOf(job));
    }

    /** Of the soundest nodes, those that have room for the job or come nearest; of those, by priority and weight. */
    private Optional<Option> best(List<Option> options, double cost) {
        int trouble =
                options.stream().mapToInt(option -> option.node().trouble).min().orElseThrow();
        options.removeIf(option -> option.node().trouble > trouble);
        ToDoubleFunction<Option> strain =
                option -> balancer.settings().strain(option.node().recentLoad() + cost);
        double least = options.stream().mapToDouble(strain).min().orElseThrow();
        options.removeIf(option -> strain.applyAsDouble(option) > least + LoadTrend.MARGIN);
        return options.stream().min(PREFERRED_THEN_LIGHTEST);
    }

    private List<JobState> movable(Member holder) {
        return jobs.namedOn(holder.id()).stream()
                .filter(job -> !job.hasIntent() && balancer.settings().holdMillis(job, balancer.nowMillis()) <= 0)
                .toList();
    }
}
