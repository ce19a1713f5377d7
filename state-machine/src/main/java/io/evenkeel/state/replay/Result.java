package io.evenkeel.state.replay;

/**
 * How a replay has gone so far. Costs are per row.
 *
 * @param optimalCost the least cost with the whole future known
 * @param neverMovingCost the cost had the first node led throughout
 */
public record Result(long rows, long transfers, double cost, double optimalCost, double neverMovingCost) {}
