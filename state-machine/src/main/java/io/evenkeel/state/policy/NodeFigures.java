package io.evenkeel.state.policy;

import java.util.Map;

/**
 * What a policy makes of one node.
 *
 * @param average its load, 0 to 100
 * @param considered it is on its way to taking over
 */
public record NodeFigures(double average, Map<String, Double> figures, boolean considered) {}
