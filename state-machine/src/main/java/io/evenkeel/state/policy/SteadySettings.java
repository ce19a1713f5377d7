package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Setting;
import java.util.List;

/** The settings of {@link SteadyPolicy}. */
final class SteadySettings {
    static final Setting<Double> COMFORT =
            Setting.number("policy.steady.comfort", "50", 0, 100, "The load below which a leader has room, and stays.");
    static final Setting<Double> PRICE = Setting.number(
            "policy.steady.price", "120", 1, 1_000_000, "The load, summed over cycles, that a move must have saved.");
    static final Setting<Long> PERSIST = Setting.whole(
            "policy.steady.persist-cycles", "4", 1, 10_000, "The cycles in a row for which a node must be better.");
    static final Setting<Long> COOLDOWN = Setting.whole(
            "policy.steady.cooldown-cycles", "10", 1, 120, "The cycles after a move in which its effect is watched.");

    static final List<Setting<?>> ALL = List.of(COMFORT, PRICE, PERSIST, COOLDOWN);

    private SteadySettings() {}
}
