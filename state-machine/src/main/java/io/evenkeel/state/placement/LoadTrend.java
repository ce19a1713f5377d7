package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.LoadTrendState;
import io.evenkeel.state.job.Share;

/** One node's load lately and usually, and the account of the strain that its jobs need not have borne. */
final class LoadTrend {
    /** Loads that differ by less are taken for equal. */
    static final double MARGIN = 5;
    /** How many cycles the usual load is trusted to say something about. */
    static final int HORIZON = 80;

    private static final int LATELY = 5;
    private static final int USUALLY = 30;
    /** Taken off the account each cycle, so that rare spikes never add up. */
    private static final double LEAK = 1;
    /** Time for a job that has moved to start, and for three samples to show it. */
    private static final int WATCHED_CYCLES = 5;

    private final LoadTrendState.Builder state;

    LoadTrend(LoadTrendState saved) {
        state = saved.toBuilder();
    }

    long samples() {
        return state.getSamples();
    }

    double lately() {
        return state.getLately();
    }

    double usually() {
        return state.getUsually();
    }

    double variance() {
        return state.getVariance();
    }

    /** For how many cycles in a row its jobs would have been better off elsewhere. */
    long gapCycles() {
        return state.getGapCycles();
    }

    /** How much cooler than another it must be, to take that one's jobs. Between two hot nodes noise is no gap. */
    double margin(PlacementSettings settings) {
        return MARGIN + (usually() > settings.comfort() ? 1.5 * Math.sqrt(variance()) : 0);
    }

    void observe(double load) {
        if (samples() > 0) {
            double square = (load - usually()) * (load - usually());
            state.setVariance(variance() + (square - variance()) / Math.min(samples(), HORIZON));
        }
        state.setSamples(samples() + 1);
        state.setLately(lately() + (load - lately()) / Math.min(samples(), LATELY));
        state.setUsually(usually() + (load - usually()) / Math.min(samples(), USUALLY));
    }

    /** However many jobs bear it, no gap fills the account in fewer cycles than it must persist. */
    void post(double gap, int jobs, PlacementSettings settings) {
        double most = settings.price() / settings.persist();
        double credit = Math.max(-most, Math.min(most, jobs * gap - LEAK));
        state.setAccount(jobs == 0 ? 0 : Math.max(0, Math.min(settings.price(), state.getAccount() + credit)));
        state.setGapCycles(gap > 0 && jobs > 0 ? gapCycles() + 1 : 0);
    }

    /** Whether it is time to see which of its jobs should leave. */
    boolean isDue(PlacementSettings settings) {
        // Equal parts of the price may add up to a hair less.
        boolean paid = state.getAccount() >= settings.price() * 0.999;
        return paid && gapCycles() > 0 && samples() >= settings.warmUp() && state.getWatchCycles() == 0;
    }

    void closeAccount() {
        state.clearAccount();
    }

    /**
     * A job comes or goes. Its cost is carried at once, or the next verdict would overshoot, and then the load is
     * watched for what that cost did not account for.
     */
    void carry(JobState job, int sign, double background, long nowMillis) {
        if (state.getWatchCycles() == 0) {
            state.setWatchCycles(WATCHED_CYCLES).setWatchedAtMillis(nowMillis).setBackground(background);
        }
        shift(sign * Share.costOf(job));
        state.setOutdated(state.getOutdated() || !Share.isCosted(job));
        if (sign > 0) {
            state.clearAccount().clearGapCycles();
        }
    }

    void shift(double load) {
        state.setLately(lately() + load).setUsually(usually() + load);
    }

    /** Counts a cycle off the watch, and says whether that has ended it. */
    boolean watch(double recentLoad) {
        if (state.getWatchCycles() == 0) {
            return false;
        }
        state.setWatchCycles(state.getWatchCycles() - 1);
        if (state.getWatchCycles() == 0 && state.getOutdated()) {
            restartAt(recentLoad);
        }
        return state.getWatchCycles() == 0;
    }

    long watchedAtMillis() {
        return state.getWatchedAtMillis();
    }

    /** The load that was no job's when the last watch began. */
    double backgroundBefore() {
        return state.getBackground();
    }

    /** For when the averages hold the cost of jobs that have gone, or lack that of jobs that have come. */
    void restartAt(double load) {
        state.setLately(load).setUsually(load).clearOutdated();
    }

    LoadTrendState save() {
        return state.build();
    }
}
