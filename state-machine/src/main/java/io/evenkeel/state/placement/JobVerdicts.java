package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.Advice;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.LoadTrendState;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.policy.Verdict;
import io.evenkeel.state.policy.Words;

/** Why a named job that is held, and could go elsewhere, stays where it is. */
public final class JobVerdicts {
    /** Advice that is still good is renewed well before it lapses. */
    public static final long ADVICE_STANDS_CYCLES = 60;

    private JobVerdicts() {}

    public static Verdict of(JobState job, Lookahead.Start state) {
        PlacementSettings settings = PlacementSettings.of(state.settings());
        String holder = job.getHolder();
        long holdMillis = settings.holdMillis(job, state.nowMillis());
        if (holdMillis > 0) {
            return Verdict.stay(
                    "operator_hold",
                    "An operator chose " + holder + ", so it stays there for another " + Words.time(holdMillis) + ".");
        }
        LoadTrend trend =
                new LoadTrend(state.balancer().getTrendsOrDefault(holder, LoadTrendState.getDefaultInstance()));
        Advice advice = job.getAdvice();
        boolean outdated = advice.getReason().equals(Reasons.LOAD) && trend.lately() <= settings.comfort();
        if (state.judge().getAdvise() && isStanding(job, state.cycle()) && !outdated) {
            return Verdict.advised(advice.getTarget(), advice.getExplanation());
        }
        return byLoad(holder, trend, settings);
    }

    public static boolean isStanding(JobState job, long cycle) {
        return job.hasAdvice() && cycle - job.getAdvice().getCycle() < ADVICE_STANDS_CYCLES;
    }

    private static Verdict byLoad(String holder, LoadTrend trend, PlacementSettings settings) {
        if (trend.samples() == 0) {
            return Verdict.stay(Verdict.LEADER_LOAD_UNKNOWN, holder + " has reported no load, so nothing is compared.");
        }
        String load = holder + " is at " + Words.number(trend.lately());
        String comfort = " the comfort level of " + Words.number(settings.comfort());
        if (trend.gapCycles() > 0) {
            return Verdict.stay(
                    "not_yet_worth_it",
                    load + " and another node has more room, but moving this job is not expected to save "
                            + Words.number(settings.price()) + ".");
        }
        return trend.lately() <= settings.comfort()
                ? Verdict.stay("leader_has_room", load + ", within" + comfort + ".")
                : Verdict.stay("leader_is_best", load + ", above" + comfort + ", but no fit node is clearly cooler.");
    }
}
