package io.evenkeel.state.policy;

/**
 * One node in one cycle.
 *
 * @param load 0 to 100, or NaN if the sample is missing
 * @param leaderCost the part of the load that the node measured as the leader's own work, or NaN
 * @param silent it has missed so many samples that its averages are void
 * @param warm it has given enough samples since it was last silent
 * @param candidate a verdict may name it
 */
public record Reading(
        String id, double load, double leaderCost, double priority, boolean silent, boolean warm, boolean candidate) {

    boolean hasLoad() {
        return !Double.isNaN(load);
    }

    boolean hasLeaderCost() {
        return !Double.isNaN(leaderCost);
    }
}
