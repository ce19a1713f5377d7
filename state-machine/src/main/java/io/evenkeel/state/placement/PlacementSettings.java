package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;

/** The settings that named jobs are placed by, parsed once. They hold whichever policy judges the default job. */
record PlacementSettings(double comfort, double price, long persist, long warmUp, long operatorHoldMillis) {
    static PlacementSettings of(Settings settings) {
        return new PlacementSettings(
                settings.get(PolicySettings.COMFORT),
                settings.get(PolicySettings.JOB_PRICE),
                settings.get(PolicySettings.PERSIST),
                settings.get(PolicySettings.WARM_UP),
                settings.get(PolicySettings.OPERATOR_HOLD).toMillis());
    }

    /** What each job on a node with that load bears. */
    double strain(double load) {
        return Math.max(0, load - comfort);
    }

    /** The mean strain under a load that strays from that level. The tails are long, as those of real loads are. */
    double expectedStrain(double level, double variance) {
        double over = level - comfort;
        return (over + Math.sqrt(over * over + variance)) / 2;
    }

    /** How much longer the job is left where an operator has put it; not above 0 once it is free to move. */
    long holdMillis(JobState job, long nowMillis) {
        Move last = job.getLastMove();
        return last.getReason().equals(Reasons.OPERATOR) ? last.getAtMillis() + operatorHoldMillis - nowMillis : 0;
    }
}
