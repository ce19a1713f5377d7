package io.evenkeel.state.replay;

/**
 * How a replay of named jobs has gone so far. Costs are for each job and row.
 *
 * @param neverMovingCost the cost had every job stayed where it began, spread evenly by count
 */
public record JobsResult(long rows, long transfers, double cost, double neverMovingCost) {}
