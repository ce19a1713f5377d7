package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;
import io.evenkeel.proto.internal.SteadyState.Level;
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

    /** By how much noise may make the smaller of two shifts understate the cost. */
    private static final double TOLERANCE = 2;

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

    /**
     * A real cost shows on both nodes and a coincidence on one. So the smaller shift wins, and shifts that are far apart
     * add nothing to a measurement.
     */
    void learn(@Nullable Level oldLeaderAfter, @Nullable Level newLeaderAfter) {
        Mean shifts = new Mean();
        double smallest = 100;
        if (oldLeaderBefore != null && oldLeaderAfter != null) {
            double fall = shift(oldLeaderBefore, oldLeaderAfter);
            shifts.add(fall);
            smallest = fall;
            if (testing) {
                confirmations = fall >= estimate / 2 ? Math.min(MAX_CONFIRMATIONS, confirmations + 1) : 0;
            }
        }
        if (newLeaderBefore != null && newLeaderAfter != null) {
            double rise = shift(newLeaderAfter, newLeaderBefore);
            shifts.add(rise);
            smallest = Math.min(smallest, rise);
        }
        oldLeaderBefore = null;
        newLeaderBefore = null;
        testing = false;
        if (shifts.count() > 0) {
            boolean disputed = smallest < shifts.value() / 2;
            estimate = disputed && measured > 0 ? 0 : Math.min(shifts.value(), smallest + TOLERANCE);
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

    private static double shift(Level leading, Level following) {
        return Math.max(0, leading.getLoad() - following.getLoad());
    }
}
