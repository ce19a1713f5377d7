package io.evenkeel.chaos.faults;

import java.util.List;

/**
 * Faults that overlap, after which the cluster is left to recover.
 *
 * @param transfer whether an operator asks for a transfer as the round begins
 * @param seed for the order in which the followers take their places
 */
record Round(List<Blow> blows, boolean transfer, long seed) {}
