package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;
import io.evenkeel.proto.internal.SteadyState.Level;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The load that leading adds: what the leader measures, and what the last move showed beyond that. Too low an estimate
 * of the latter costs one more move, which corrects it. Too high a one would pin the leader, so in doubt it is the
 * lower, and it is tested when a leader that has been calm stays hot.
 */
final class LeadingCost {
    private static final long FIRST_TEST_MILLIS = 60_000;

    /** Each makes the wait for a test four times as long, so this many make it most of a day. */
    private static final int MAX_CONFIRMATIONS = 5;

    private static final double FULL = 99;

    private record Shift(double size, double variance) {}

    private final SteadySettings settings;
    private double measured;
    private double estimate;
    private @Nullable Level oldLeaderBefore;
    private @Nullable Level newLeaderBefore;

    /** In a row. It stays at the persist count once it is there, until the estimate is made anew. */
    private long calmCycles;

    private long hotMillis;
    private int confirmations;
    private boolean testing;

    LeadingCost(SteadySettings settings, SteadyState.LeadingCost saved) {
        this.settings = settings;
        measured = saved.getMeasured();
        estimate = saved.getEstimate();
        oldLeaderBefore = saved.hasOldLeaderBefore() ? saved.getOldLeaderBefore() : null;
        newLeaderBefore = saved.hasNewLeaderBefore() ? saved.getNewLeaderBefore() : null;
        calmCycles = saved.getCalmCycles();
        hotMillis = saved.getHotMillis();
        confirmations = saved.getConfirmations();
        testing = saved.getTesting();
    }

    double value() {
        return measured + estimate;
    }

    double measured() {
        return measured;
    }

    double learned() {
        return estimate;
    }

    /** The part that is left out of comparisons just now, so that a move may test it. */
    double doubted() {
        return hotMillis >= FIRST_TEST_MILLIS << (2 * confirmations) ? estimate : 0;
    }

    double trusted() {
        return value() - doubted();
    }

    void observe(Reading leader, long elapsedMillis) {
        measured = leader.measuredCost();
        if (leader.hasFullCost()) {
            estimate = 0;
            watch(null, null, false);
        }
        boolean hot = leader.load() > settings.comfort();
        if (calmCycles < settings.persist()) {
            calmCycles = hot ? 0 : calmCycles + 1;
        }
        hotMillis = hot && calmCycles >= settings.persist() ? hotMillis + elapsedMillis : 0;
    }

    /**
     * Notes where the two nodes stood before a move; null for one that cannot tell us anything.
     *
     * @param test the estimate would have prevented this move
     */
    void watch(@Nullable Level oldLeader, @Nullable Level newLeader, boolean test) {
        testing = test;
        calmCycles = 0;
        hotMillis = 0;
        oldLeaderBefore = oldLeader;
        newLeaderBefore = newLeader;
    }

    /** A real cost shows on both nodes and a coincidence on one, so neither shift may be exceeded beyond its noise. */
    void learn(@Nullable Level oldLeaderAfter, @Nullable Level newLeaderAfter) {
        List<Shift> shifts = new ArrayList<>();
        if (oldLeaderBefore != null && oldLeaderAfter != null) {
            Shift fall = shift(oldLeaderBefore.getLoad(), oldLeaderAfter.getLoad(), oldLeaderBefore.getNoise());
            shifts.add(fall);
            if (testing) {
                boolean right = oldLeaderBefore.getLoad() - oldLeaderAfter.getLoad() >= estimate / 2;
                confirmations = right ? Math.min(MAX_CONFIRMATIONS, confirmations + 1) : 0;
            }
        }
        if (newLeaderBefore != null && newLeaderAfter != null) {
            shifts.add(shift(newLeaderAfter.getLoad(), newLeaderBefore.getLoad(), newLeaderBefore.getNoise()));
        }
        oldLeaderBefore = null;
        newLeaderBefore = null;
        testing = false;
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
                .setMeasured(measured)
                .setCalmCycles(calmCycles)
                .setHotMillis(hotMillis)
                .setConfirmations(confirmations)
                .setTesting(testing);
        if (oldLeaderBefore != null) {
            saved.setOldLeaderBefore(oldLeaderBefore);
        }
        if (newLeaderBefore != null) {
            saved.setNewLeaderBefore(newLeaderBefore);
        }
        return saved.build();
    }

    private Shift shift(double leading, double following, double noise) {
        // A full machine hides part of the cost, so it is no evidence for a lower one, unless that is in doubt.
        double least = leading + measured > FULL && !testing ? estimate : 0;
        return new Shift(Math.max(least, leading - following), 1 + noise * noise);
    }
}
