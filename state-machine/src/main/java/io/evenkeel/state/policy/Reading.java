package io.evenkeel.state.policy;

/**
 * One node in one cycle.
 *
 * @param load 0 to 100, or NaN if the sample is missing
 * @param lastLoad the load, or the one before if only this one is missing
 * @param leaderCost the part of the load that the node measured as the leader's own work, or NaN
 * @param partialCost that measurement may miss some of the work
 * @param starvedMillis for how long without a break its CPU quota has denied it most of what it wants
 * @param silent it has missed so many samples that its averages are void
 * @param warm it has given enough samples since it was last silent
 * @param candidate a verdict may name it
 */
public record Reading(
        String id,
        double load,
        double lastLoad,
        double leaderCost,
        boolean partialCost,
        long starvedMillis,
        double priority,
        boolean silent,
        boolean warm,
        boolean candidate) {

    boolean hasLoad() {
        return !Double.isNaN(load);
    }

    /** As it stood a cycle ago, if its sample may only be late. */
    Reading bridged() {
        return hasLoad()
                ? this
                : new Reading(
                        id,
                        lastLoad,
                        lastLoad,
                        leaderCost,
                        partialCost,
                        starvedMillis,
                        priority,
                        silent,
                        warm,
                        candidate);
    }

    /** 0 where nothing is measured. */
    double measuredCost() {
        return Double.isNaN(leaderCost) ? 0 : leaderCost;
    }

    boolean hasFullCost() {
        return !Double.isNaN(leaderCost) && !partialCost;
    }
}
