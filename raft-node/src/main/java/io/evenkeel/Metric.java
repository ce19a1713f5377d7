package io.evenkeel;

import java.util.Map;

/**
 * One series of a gauge or counter, as it stood when it was read.
 *
 * @param name as in Prometheus, without {@code evenkeel_} before it or a counter's {@code _total}
 */
public record Metric(String name, Map<String, String> labels, double value, boolean isCounter, String help) {}
