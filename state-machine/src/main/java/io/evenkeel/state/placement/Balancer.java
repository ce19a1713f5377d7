package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.BalancerState;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.LoadTrendState;
import io.evenkeel.state.job.Share;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import io.evenkeel.state.members.Reports;
import io.evenkeel.state.members.SamplingRules;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Says when named jobs should be looked at: those of a node that has been needlessly hot, or all for a newcomer's sake.
 * It knows nodes and not jobs, so a cycle costs the same however many there are.
 */
public final class Balancer {
    /** However many more keep arriving, a newcomer waits no longer than this for its share. */
    public static final int LONGEST_WAIT_CYCLES = 30;

    private final Members members;
    private final SortedMap<String, LoadTrend> trends = new TreeMap<>();
    private final Newcomers newcomers;
    private PlacementSettings settings;
    private boolean active;
    private long cycle;
    private long nowMillis;

    public Balancer(BalancerState saved, Members members, Settings settings, long cycle, long nowMillis) {
        this.members = members;
        this.settings = PlacementSettings.of(settings);
        this.cycle = cycle;
        this.nowMillis = nowMillis;
        saved.getTrendsMap().forEach((id, trend) -> trends.put(id, new LoadTrend(trend)));
        newcomers = new Newcomers(saved.getNewcomers());
        active = saved.getActive();
    }

    public void configure(Settings changed) {
        settings = PlacementSettings.of(changed);
    }

    /**
     * Follows a cycle that the members have taken, and returns those whose load has had time to show a move.
     *
     * @param shares how many named jobs each member is to hold
     */
    public List<Member> observe(long number, long millis, SamplingRules rules, ToIntFunction<String> shares) {
        cycle = number;
        nowMillis = millis;
        if (!active) {
            return List.of();
        }
        List<Member> settled = new ArrayList<>();
        double coolest = Double.MAX_VALUE;
        for (Member member : members.all()) {
            Reports reports = member.reports();
            if (rules.isSilence(reports.missed())) {
                trends.remove(member.id());
            } else if (reports.hasLoad()) {
                LoadTrend trend =
                        trends.computeIfAbsent(member.id(), id -> new LoadTrend(LoadTrendState.getDefaultInstance()));
                trend.observe(reports.load());
                if (trend.watch(reports.recentLoad())) {
                    settled.add(member);
                }
                if (takesLoad(member)) {
                    coolest = Math.min(coolest, trend.lately() + trend.margin(settings));
                }
            }
        }
        post(coolest, shares);
        return settled;
    }

    /** The members some of whose jobs may be better off elsewhere. */
    public List<Member> overloaded() {
        return those(member -> member.reports().hasLoad()
                && trend(member.id()).filter(trend -> trend.isDue(settings)).isPresent());
    }

    /** The members that are owed a share, and fit to take it now. */
    public List<Member> owed() {
        return those(member -> newcomers.isDue(member.id(), cycle) && isSound(member));
    }

    /** The member has offered named jobs that it did not offer before. */
    public void offered(String id) {
        active = true;
        newcomers.add(id, cycle, cycle, settings.warmUp());
    }

    /** The member has been kept from its jobs, or is back. */
    public void missedOut(String id) {
        if (active) {
            newcomers.add(id, 0, cycle, settings.warmUp());
        }
    }

    public void served(Member newcomer) {
        newcomers.remove(newcomer.id());
    }

    public void serveLater() {
        newcomers.retryLater(cycle);
    }

    public void reviewed(Member overloaded) {
        trend(overloaded.id()).ifPresent(LoadTrend::closeAccount);
    }

    /**
     * Comes just before the table shows that the node has been granted the job (1) or has lost it (-1).
     *
     * @param held its jobs until now
     */
    public void carry(JobState job, String id, int sign, String reason, Share held) {
        LoadTrend trend = trends.get(id);
        if (trend == null) {
            return;
        }
        if (reason.equals(Reasons.RESIGNED) || reason.equals(Reasons.WORK_FAILED)) {
            // Such work may come and go every second, and a node that waited for each move to show would never shed.
            trend.shift(sign * Share.costOf(job));
        } else {
            members.find(id)
                    .ifPresent(
                            member -> trend.carry(job, sign, member.reports().recentLoad() - held.cost(), nowMillis));
        }
    }

    public void forget(String id) {
        trends.remove(id);
        newcomers.remove(id);
    }

    /** A cluster with no named job keeps nothing. */
    public void rest() {
        if (active) {
            members.all().forEach(member -> forget(member.id()));
            active = false;
        }
    }

    public BalancerState.Builder save() {
        BalancerState.Builder saved = BalancerState.newBuilder().setActive(active);
        trends.forEach((id, trend) -> saved.putTrends(id, trend.save()));
        return saved.setNewcomers(newcomers.save());
    }

    PlacementSettings settings() {
        return settings;
    }

    long nowMillis() {
        return nowMillis;
    }

    Optional<LoadTrend> trend(String id) {
        return Optional.ofNullable(trends.get(id));
    }

    boolean hasClaimOn(Member member, JobState job) {
        return newcomers.hasClaimOn(member.id(), job);
    }

    /** Whether a job may be sent to it for the sake of load. */
    boolean takesLoad(Member member) {
        return isSound(member)
                && !member.reports().isStale()
                && trend(member.id())
                        .filter(trend -> trend.samples() >= settings.warmUp())
                        .isPresent();
    }

    /** What counts against sending it a job, the gravest in the highest bit. 0 if nothing does. */
    int trouble(Member member) {
        return (member.reports().isUnheard() ? 4 : 0)
                + (member.profile().getReluctant().isEmpty() ? 0 : 2)
                + (member.isBackedOffFromNamedJobs(nowMillis) ? 1 : 0);
    }

    private boolean isSound(Member member) {
        return member.takesJobs() && trouble(member) == 0;
    }

    private void post(double coolest, ToIntFunction<String> shares) {
        for (Member member : members.all()) {
            LoadTrend trend = trends.get(member.id());
            if (trend != null && member.reports().hasLoad()) {
                double gap = settings.strain(member.reports().load()) - settings.strain(Math.min(100, coolest));
                trend.post(gap, shares.applyAsInt(member.id()), settings);
            }
        }
    }

    private List<Member> those(Predicate<Member> test) {
        return active ? members.all().stream().filter(test).toList() : List.of();
    }
}
