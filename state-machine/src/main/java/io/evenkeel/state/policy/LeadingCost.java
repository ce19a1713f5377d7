package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;
import io.evenkeel.proto.internal.SteadyState.Level;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The load that leading adds: as the leader measures it, or else as the last move showed it. Too low an estimate costs
 * one more move, which corrects it; too high a one would pin the leader. So in doubt it is the lower.
 */
final class LeadingCost {
    private record Shift(double size, double variance) {}

    private final SteadySettings settings;
    private double estimate;
    private @Nullable Level oldLeaderBefore;
    private @Nullable Level newLeaderBefore;
    private long cyclesBelow;
    private double peakBelow;

    LeadingCost(SteadySettings settings, SteadyState.LeadingCost saved) {
        this.settings = settings;
        estimate = saved.getEstimate();
        oldLeaderBefore = saved.hasOldLeaderBefore() ? saved.getOldLeaderBefore() : null;
        newLeaderBefore = saved.hasNewLeaderBefore() ? saved.getNewLeaderBefore() : null;
        cyclesBelow = saved.getCyclesBelow();
        peakBelow = saved.getPeakBelow();
    }

    double value() {
        return estimate;
    }

    void observe(Reading leader) {
        if (leader.hasLeaderCost()) {
            estimate = leader.leaderCost();
            watch(null, null);
        }
        // Leading cannot cost more than all of the leader's load, though it may be long between its bursts.
        boolean below = leader.load() < estimate;
        cyclesBelow = below ? cyclesBelow + 1 : 0;
        peakBelow = below ? Math.max(peakBelow, leader.load()) : 0;
        if (cyclesBelow >= settings.memory()) {
            estimate = peakBelow;
            cyclesBelow = 0;
            peakBelow = 0;
        }
    }

    /** Notes where the two nodes stood before a move; null for one that cannot tell us anything. */
    void watch(@Nullable Level oldLeader, @Nullable Level newLeader) {
        oldLeaderBefore = oldLeader;
        newLeaderBefore = newLeader;
    }

    /** A real cost shows on both nodes and a coincidence on one, so neither shift may be exceeded beyond its noise. */
    void learn(@Nullable Level oldLeaderAfter, @Nullable Level newLeaderAfter) {
        List<Shift> shifts = new ArrayList<>();
        if (oldLeaderBefore != null && oldLeaderAfter != null) {
            shifts.add(shift(oldLeaderBefore.getLoad(), oldLeaderAfter.getLoad(), oldLeaderBefore.getNoise()));
        }
        if (newLeaderBefore != null && newLeaderAfter != null) {
            shifts.add(shift(newLeaderAfter.getLoad(), newLeaderBefore.getLoad(), newLeaderBefore.getNoise()));
        }
        watch(null, null);
        double weighted = 0;
        double weights = 0;
        double most = 100;
        for (Shift shift : shifts) {
            weighted += shift.size() / shift.variance();
            weights += 1 / shift.variance();
            most = Math.min(most, shift.size() + 2 * Math.sqrt(shift.variance()));
        }
        if (!shifts.isEmpty()) {
            estimate = Math.min(most, weighted / weights);
        }
    }

    SteadyState.LeadingCost save() {
        SteadyState.LeadingCost.Builder saved = SteadyState.LeadingCost.newBuilder()
                .setEstimate(estimate)
                .setCyclesBelow(cyclesBelow)
                .setPeakBelow(peakBelow);
        if (oldLeaderBefore != null) {
            saved.setOldLeaderBefore(oldLeaderBefore);
        }
        if (newLeaderBefore != null) {
            saved.setNewLeaderBefore(newLeaderBefore);
        }
        return saved.build();
    }

    private Shift shift(double leading, double following, double noise) {
        // A full machine hides part of the cost, so it is no evidence for a lower one.
        double least = leading >= 100 ? estimate : 0;
        return new Shift(Math.max(least, leading - following), 1 + noise * noise);
    }
}
