package io.evenkeel.state.members;

import io.evenkeel.proto.internal.ReportsState;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.policy.SlidingWindow;
import org.jspecify.annotations.Nullable;

/** What one member has lately said about its load. An unknown figure is NaN, never 0. */
public final class Reports {
    /** The fewest samples whose median ignores one spike. No setting stretches it, so none can slow a failover. */
    private static final int RECENT = 3;

    private final SlidingWindow recent;
    private double leaderCost;
    private boolean costPartial;
    private long starvedMillis;
    private String problem;
    private long samples;
    private long missed;
    private long unheard;
    private long heardAtMillis;

    Reports(ReportsState saved) {
        recent = new SlidingWindow(RECENT, saved.getRecentList());
        leaderCost = saved.hasLeaderCost() ? saved.getLeaderCost() : Double.NaN;
        costPartial = saved.getLeaderCostIsPartial();
        starvedMillis = saved.getStarvedMillis();
        problem = saved.getProblem();
        samples = saved.getSamples();
        missed = saved.getMissed();
        unheard = saved.getUnheard();
        heardAtMillis = saved.getHeardAtMillis();
    }

    /** Takes one cycle's sample, or null if none arrived. */
    public void take(@Nullable Sample sample, long nowMillis, SamplingRules rules) {
        if (sample != null) {
            heardAtMillis = nowMillis;
            unheard = 0;
            read(sample, rules);
        } else if (samples + missed == 0 || nowMillis - heardAtMillis > rules.standsMillis() || unheard > 0) {
            unheard++;
            miss("no sample arrived", rules);
        } else if (hasLoad()) {
            add(recent.last());
        } else {
            miss(problem, rules);
        }
    }

    public boolean hasLoad() {
        return missed == 0 && !recent.isEmpty();
    }

    public double load() {
        return hasLoad() ? recent.last() : Double.NaN;
    }

    /** The load, or the one before if only this one is missing. */
    double lastLoad() {
        return missed <= 1 && !recent.isEmpty() ? recent.last() : Double.NaN;
    }

    public double recentLoad() {
        return recent.isEmpty() ? Double.NaN : recent.median();
    }

    public double leaderCost() {
        return leaderCost;
    }

    boolean isCostPartial() {
        return costPartial;
    }

    public long starvedMillis() {
        return starvedMillis;
    }

    public String problem() {
        return problem;
    }

    long samples() {
        return samples;
    }

    public long missed() {
        return missed;
    }

    /** Whether the recent load is too old to go by, or there is none. */
    public boolean isStale() {
        return hasStopped() || recent.isEmpty();
    }

    /** Whether it has gone some cycles without a load, as one that has only just joined has not. */
    public boolean hasStopped() {
        return missed >= RECENT;
    }

    /** Whether the node seems to be down, as it does not even say that it has no load. */
    public boolean isUnheard() {
        return unheard >= RECENT;
    }

    public ReportsState save() {
        ReportsState.Builder saved = ReportsState.newBuilder()
                .addAllRecent(recent.values())
                .setLeaderCostIsPartial(costPartial)
                .setStarvedMillis(starvedMillis)
                .setProblem(problem)
                .setSamples(samples)
                .setMissed(missed)
                .setUnheard(unheard)
                .setHeardAtMillis(heardAtMillis);
        if (!Double.isNaN(leaderCost)) {
            saved.setLeaderCost(leaderCost);
        }
        return saved.build();
    }

    private void read(Sample sample, SamplingRules rules) {
        if (!sample.hasLoad()) {
            miss(sample.getProblem().isEmpty() ? "the sample has no load" : Limits.clip(sample.getProblem()), rules);
        } else if (!isLoad(sample.getLoad())) {
            miss("the load is not a number from 0 to 100", rules);
        } else {
            add(sample.getLoad());
            boolean measured = sample.hasLeaderCost() && isLoad(sample.getLeaderCost());
            leaderCost = measured ? Math.min(sample.getLeaderCost(), sample.getLoad()) : Double.NaN;
            costPartial = sample.getLeaderCostIsPartial();
            starvedMillis = sample.getStarvedMillis();
        }
    }

    private void add(double load) {
        recent.add(load);
        samples++;
        missed = 0;
        problem = "";
    }

    private void miss(String why, SamplingRules rules) {
        missed++;
        problem = why;
        leaderCost = Double.NaN;
        starvedMillis = 0;
        if (rules.isSilence(missed)) {
            samples = 0;
            recent.clear();
        }
    }

    private static boolean isLoad(double value) {
        return value >= 0 && value <= 100;
    }
}
