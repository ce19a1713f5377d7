package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of {@link CapacityAdvisor}. */
final class CapacitySettings {
    static final Setting<Duration> WINDOW = Setting.duration(
            "policy.capacity.window", "30s", "100ms", "24h", "The span of the average; 3m suits a periodic load.");
    static final Setting<Duration> WARM_UP = Setting.duration(
            "policy.capacity.warm-up",
            "1m",
            "0s",
            "24h",
            "How long before a node counts, and before advice resumes after a change of members.");
    static final Setting<Double> HIGH =
            Setting.number("policy.capacity.high", "75", 1, 100, "The level above which to scale out.");
    static final Setting<Double> LOW =
            Setting.number("policy.capacity.low", "50", 0, 100, "The level below which to scale in.");
    static final Setting<Long> HIGH_CYCLES = Setting.whole(
            "policy.capacity.high-cycles", "3", 1, 100_000, "The cycles in a row above it before saying so.");
    static final Setting<Long> LOW_CYCLES = Setting.whole(
            "policy.capacity.low-cycles", "5", 1, 100_000, "The cycles in a row below it before saying so.");
    static final Setting<Long> MIN_NODES =
            Setting.whole("policy.capacity.min-nodes", "3", 1, 30, "The fewest nodes ever advised.");

    static final List<Setting<?>> ALL = List.of(WINDOW, WARM_UP, HIGH, LOW, HIGH_CYCLES, LOW_CYCLES, MIN_NODES);

    private CapacitySettings() {}
}
