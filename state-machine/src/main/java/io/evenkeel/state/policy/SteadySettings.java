package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.Settings;
import java.util.List;

/** The settings of {@link SteadyPolicy}, and their values. */
record SteadySettings(
        double comfort,
        double ceiling,
        double price,
        double payOff,
        double maxPriceFactor,
        long persist,
        long starvationMillis,
        int cooldown,
        long window,
        long memory,
        double priorityWorth) {

    static final Setting<Double> COMFORT =
            Setting.number("policy.steady.comfort", "50", 0, 100, "The load below which a leader has room, and stays.");
    static final Setting<Double> CEILING = Setting.number(
            "policy.steady.ceiling", "80", 0, 100, "The load above which a follower is too hot to take over.");
    static final Setting<Double> PRICE = Setting.number(
            "policy.steady.price", "120", 1, 1_000_000, "The saving, in load summed over cycles, that prompts a move.");
    static final Setting<Double> PAY_OFF = Setting.number(
            "policy.steady.pay-off", "300", 0, 1_000_000, "What a move must go on to save, or the price doubles.");
    static final Setting<Double> MAX_PRICE_FACTOR =
            Setting.number("policy.steady.max-price-factor", "32", 1, 1_024, "How many times over the price can rise.");
    static final Setting<Long> PERSIST = Setting.whole(
            "policy.steady.persist-cycles", "4", 1, 10_000, "The cycles in a row for which a node must be better.");
    static final Setting<Long> COOLDOWN = Setting.whole(
            "policy.steady.cooldown-cycles",
            "10",
            1,
            100_000,
            "The cycles after a move in which its effect is watched.");
    static final Setting<Long> MEMORY = Setting.whole(
            "policy.steady.memory-cycles", "600", 1, 1_000_000, "The cycles over which a node's usual load is taken.");
    static final Setting<Double> PRIORITY_WORTH = Setting.number(
            "policy.steady.priority-worth", "10", 0, 100, "The points of load that a priority of 1 makes up for.");

    static final List<Setting<?>> ALL =
            List.of(COMFORT, CEILING, PRICE, PAY_OFF, MAX_PRICE_FACTOR, PERSIST, COOLDOWN, MEMORY, PRIORITY_WORTH);

    static SteadySettings of(Settings settings) {
        return new SteadySettings(
                settings.get(COMFORT),
                settings.get(CEILING),
                settings.get(PRICE),
                settings.get(PAY_OFF),
                settings.get(MAX_PRICE_FACTOR),
                settings.get(PERSIST),
                PolicySettings.starvationMillis(settings),
                settings.get(COOLDOWN).intValue(),
                settings.get(PolicySettings.WINDOW),
                settings.get(MEMORY),
                settings.get(PRIORITY_WORTH));
    }

    /** The last cycles of a cooldown, in which accounts fill already, so that an overload is left as it ends. */
    long headStart() {
        return Math.min(persist - 1, cooldown / 2);
    }

    /** The node has timed that itself, so it needs no run of samples, which a starved node is slow to give. */
    boolean isStarved(Reading node) {
        return node.starvedMillis() >= starvationMillis;
    }

    /** What would be saved in a cycle by leading at the second load and not the first. Only strain counts. */
    double saving(double load, double otherLoad) {
        return Math.max(comfort, load) - Math.max(comfort, otherLoad);
    }
}
