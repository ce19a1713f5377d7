package io.evenkeel;

import java.util.OptionalDouble;

/**
 * Whether the cluster has the right number of machines. Evenkeel advises; something else starts and stops them.
 *
 * @param level the mean load over the warm nodes, 0 to 100
 */
public record CapacityAdvice(Action action, int nodes, int recommendedNodes, OptionalDouble level, String explanation) {
    /** What to do. {@code NONE} means that the figures do not support any advice just now. */
    public enum Action {
        SCALE_OUT,
        SCALE_IN,
        HOLD,
        NONE
    }
}
