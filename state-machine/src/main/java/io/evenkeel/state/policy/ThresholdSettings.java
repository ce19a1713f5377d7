package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Setting;
import java.util.List;

/** The settings of {@link ThresholdPolicy}. */
final class ThresholdSettings {
    static final Setting<Double> MINIMUM =
            Setting.number("policy.threshold.minimum", "1.5", 0, 50, "The threshold of a very large cluster.");
    static final Setting<Double> SCALE = Setting.number(
            "policy.threshold.scale", "5", 0, 100, "Divided by the root of the number of nodes, gives the threshold.");
    static final Setting<Long> PERSIST = Setting.whole(
            "policy.threshold.persist-cycles", "3", 1, 10_000, "The cycles in a row for which a node must qualify.");
    static final Setting<Long> COOLDOWN = Setting.whole(
            "policy.threshold.cooldown-cycles", "5", 0, 100_000, "The cycles after a move until counting resumes.");

    static final List<Setting<?>> ALL = List.of(MINIMUM, SCALE, PERSIST, COOLDOWN);

    private ThresholdSettings() {}
}
