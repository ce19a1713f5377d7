package io.evenkeel.state.replay;

/**
 * How a replay has gone so far. Costs are per row.
 *
 * @param optimalCost the least cost with the whole future known
 * @param neverMovingCost the cost had the first node led throughout
 * @param gapCost the part of {@code cost} that is strain on a leader which was scored as full for want of samples
 * @param neverMovingGapCost the same part of {@code neverMovingCost}
 */
public record Result(
        long rows,
        long transfers,
        double cost,
        double optimalCost,
        double neverMovingCost,
        double gapCost,
        double neverMovingGapCost) {
    /** A load stands for this many more rows. After that, and before its first, a node is scored as full. */
    public static final int STANDING_ROWS = 5;
}
