package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Durations;
import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every replicated setting. */
public final class PolicySettings {
    public static final String ON_CHANGE = "on-change";
    public static final List<String> POLICIES = List.of("steady", "threshold", "score");

    public static final Setting<String> NAME =
            Setting.choice("policy.name", "steady", POLICIES, "The policy that decides who leads.");
    public static final Setting<Duration> CYCLE =
            Setting.duration("policy.cycle", "1s", "50ms", "5m", "One sample from each node, and one verdict.");
    public static final Setting<Double> JITTER = Setting.number(
            "policy.jitter", "0.5", 0, 0.8, "The share of a cycle over which the moment of sampling is spread.");
    public static final Setting<String> TRIGGER = Setting.choice(
            "policy.trigger",
            "periodic",
            List.of("periodic", ON_CHANGE),
            "Whether a node reports every cycle, or only when its load has changed.");
    public static final Setting<Double> CHANGE_DELTA = Setting.number(
            "policy.change-delta",
            "5",
            0,
            100,
            "How far a load moves before it is logged at once or, under on-change, reported at all.");
    public static final Setting<Duration> GUARD_PERIOD = Setting.duration(
            "policy.guard-period", "10s", "100ms", "1h", "Under on-change, the longest time between two reports.");
    public static final Setting<Long> WINDOW = Setting.whole(
            "policy.window",
            "10",
            1,
            120,
            "The cycles in an average. A node that misses more than half as many in a row is demoted.");
    public static final Setting<Long> WARM_UP = Setting.whole(
            "policy.warm-up-cycles", "5", 1, 1_000, "The samples that a new or returning node gives before it counts.");
    public static final Setting<Duration> BACK_OFF = Setting.duration(
            "policy.back-off", "30s", "0s", "1h", "How long a node that failed is passed over; doubles on repeats.");
    public static final Setting<Duration> OPERATOR_HOLD = Setting.duration(
            "policy.operator-hold", "5m", "0s", "168h", "How long the policy leaves an operator's transfer alone.");

    public static final Setting<Double> JOB_PRICE = Setting.number(
            "policy.jobs.price",
            "300",
            1,
            1_000_000,
            "The saving, in load summed over jobs and cycles, that moves a named job.");
    /** Named jobs go by these two under any policy. */
    public static final Setting<Double> COMFORT = SteadySettings.COMFORT;

    public static final Setting<Long> PERSIST = SteadySettings.PERSIST;

    private static final List<Setting<?>> COMMON =
            List.of(NAME, CYCLE, JITTER, TRIGGER, CHANGE_DELTA, GUARD_PERIOD, WINDOW, WARM_UP, BACK_OFF, OPERATOR_HOLD);

    public static final List<Setting<?>> ALL = Stream.of(
                    COMMON,
                    SteadySettings.ALL,
                    ThresholdSettings.ALL,
                    ScoreSettings.ALL,
                    List.<Setting<?>>of(JOB_PRICE),
                    CapacitySettings.ALL)
            .flatMap(List::stream)
            .toList();

    private static final Settings DEFAULTS = Settings.defaults(ALL);

    private PolicySettings() {}

    public static Settings defaults() {
        return DEFAULTS;
    }

    /** For how long a leader must be starved before {@code steady} hastens its move. */
    public static long starvationMillis(Settings settings) {
        return settings.get(SteadySettings.PERSIST) * settings.get(CYCLE).toMillis() / 2;
    }

    /**
     * Checks the rules that span several keys.
     *
     * @throws SettingException for the first that is broken
     */
    public static void check(Settings settings) {
        Duration cycle = settings.get(CYCLE);
        if (settings.get(TRIGGER).equals(ON_CHANGE)
                && settings.get(GUARD_PERIOD).compareTo(cycle) <= 0) {
            throw new SettingException(
                    GUARD_PERIOD.key(), "must be longer than policy.cycle, which is " + Durations.format(cycle));
        }
        if (settings.get(CapacitySettings.LOW) >= settings.get(CapacitySettings.HIGH)) {
            throw new SettingException(CapacitySettings.LOW.key(), "must be below " + CapacitySettings.HIGH.key());
        }
    }

    /** Settings that are allowed, but probably not what was meant. */
    public static List<String> warnings(Settings settings) {
        List<String> warnings = new ArrayList<>();
        if (settings.get(JITTER) == 0) {
            warnings.add("policy.jitter is 0 and the window is a whole number of cycles, so a load that repeats every "
                    + Durations.format(settings.get(CYCLE)) + " is always caught at the same phase.");
        }
        if (settings.get(TRIGGER).equals(ON_CHANGE) && settings.get(CHANGE_DELTA) > 25) {
            warnings.add("policy.change-delta is above 25, so an overload may go unreported for the guard period.");
        }
        return warnings;
    }

    /** The values that bear on a verdict: those that all policies share, and those of the one in force. */
    public static SortedMap<String, String> behindVerdicts(Settings settings) {
        String own = "policy." + settings.get(NAME) + ".";
        SortedMap<String, String> values = new TreeMap<>(settings.effective());
        values.keySet()
                .removeIf(key -> !key.startsWith(own)
                        && COMMON.stream().noneMatch(common -> common.key().equals(key)));
        return values;
    }
}
