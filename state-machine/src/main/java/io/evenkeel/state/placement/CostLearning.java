package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.AlikeCost;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.job.Share;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Learns what no measurement shows, from the load that follows jobs when they are shed. Without it an unmeasured job
 * that makes any node hot would be passed round for ever, and light ones with it.
 */
public final class CostLearning {
    /** A smaller rise or fall may be chance. */
    private static final double LEAST_EVIDENCE = 2 * LoadTrend.MARGIN;

    private static final long ALIKE_STANDS_CYCLES = 30;

    private final Members members;
    private final Jobs jobs;
    private final Balancer balancer;
    private AlikeCost alike;

    public CostLearning(AlikeCost saved, Members members, Jobs jobs, Balancer balancer) {
        this.members = members;
        this.jobs = jobs;
        this.balancer = balancer;
        this.alike = saved;
    }

    /** Takes a cycle of the members whose load has had time to show a move. */
    public void observe(List<Member> settled, long cycle) {
        if (cycle > alike.getCycle() + ALIKE_STANDS_CYCLES) {
            alike = AlikeCost.getDefaultInstance();
        }
        // All is read before anything is learned, since two targets may share a source.
        List<Runnable> lessons = new ArrayList<>();
        settled.forEach(member -> lessonOf(member, cycle).ifPresent(lessons::add));
        lessons.forEach(Runnable::run);
        members.all().forEach(this::forgetIfRefuted);
    }

    public AlikeCost save() {
        return alike;
    }

    /** Jobs with no cost count alike, so none costs more than the least that any node shows for one. */
    double unknownCost() {
        double least = alike.getCycle() > 0 ? alike.getCost() : 100;
        for (Member member : members.all()) {
            int uncosted = jobs.heldBy(member.id()).uncosted();
            if (uncosted > 0 && !member.reports().isStale()) {
                least = Math.min(least, Math.max(0, background(member)) / uncosted);
            }
        }
        return least;
    }

    private Optional<Runnable> lessonOf(Member target, long cycle) {
        LoadTrend trend = balancer.trend(target.id()).orElseThrow();
        List<JobState> arrivals = jobs.namedOn(target.id()).stream()
                .filter(job -> job.getLastMove().getReason().equals(Reasons.LOAD)
                        && job.getLastMove().getAtMillis() >= trend.watchedAtMillis())
                .toList();
        if (arrivals.isEmpty()) {
            return Optional.empty();
        }
        double rise = rise(target);
        noteAlike(Math.max(0, rise), arrivals, cycle);
        List<Member> sources = arrivals.stream()
                .map(job -> job.getLastMove().getFrom())
                .distinct()
                .flatMap(id -> members.find(id).stream())
                .toList();
        double fall =
                sources.stream().mapToDouble(source -> -rise(source)).max().orElse(0);
        double followed = Math.min(rise, fall);
        boolean matters = target.reports().recentLoad() > balancer.settings().comfort();
        boolean overrated = rise < -LoadTrend.MARGIN && arrivals.stream().anyMatch(job -> job.getLearnedCost() > 0);
        if (!overrated && !(matters && followed > LEAST_EVIDENCE)) {
            return Optional.empty();
        }
        double each = (overrated ? rise : followed) / arrivals.size();
        return Optional.of(() -> {
            arrivals.forEach(job -> jobs.put(job.toBuilder().setLearnedCost(Math.max(0, job.getLearnedCost() + each))));
            sources.forEach(this::restart);
            restart(target);
        });
    }

    private void noteAlike(double rise, List<JobState> arrivals, long cycle) {
        long uncosted = arrivals.stream().filter(job -> !Share.isCosted(job)).count();
        if (uncosted > 0) {
            double cost = Math.max(rise / uncosted, alike.getCycle() == cycle ? alike.getCost() : 0);
            alike = AlikeCost.newBuilder().setCost(cost).setCycle(cycle).build();
        }
    }

    /** A node's jobs cannot cost more than its whole load. */
    private void forgetIfRefuted(Member member) {
        Share held = jobs.heldBy(member.id());
        if (held.learnedCost() > 0 && !member.reports().isStale()) {
            double load = balancer.trend(member.id()).map(LoadTrend::usually).orElse(100.0);
            if (load + LEAST_EVIDENCE < Math.min(100, held.cost())) {
                jobs.namedOn(member.id())
                        .forEach(job -> jobs.put(job.toBuilder().clearLearnedCost()));
            }
        }
    }

    /** Of the load that is no job's, since the member's last watch began. */
    private double rise(Member member) {
        return balancer.trend(member.id())
                .map(trend -> background(member) - trend.backgroundBefore())
                .orElse(0.0);
    }

    private double background(Member member) {
        return member.reports().recentLoad() - jobs.heldBy(member.id()).cost();
    }

    private void restart(Member member) {
        balancer.trend(member.id())
                .ifPresent(trend -> trend.restartAt(member.reports().recentLoad()));
    }
}
