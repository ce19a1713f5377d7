package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of {@link ScorePolicy}. */
final class ScoreSettings {
    static final Setting<Duration> TIME_CONSTANT = Setting.duration(
            "policy.score.time-constant", "5s", "50ms", "1h", "How slowly a node's average follows its load.");
    static final Setting<Double> LOAD_WEIGHT =
            Setting.number("policy.score.load-weight", "0.4", 0, 1, "What having no load adds to a score.");
    static final Setting<Double> STABILITY_WEIGHT =
            Setting.number("policy.score.stability-weight", "0.4", 0, 1, "What having an even load adds to a score.");
    static final Setting<Double> PRIORITY_WEIGHT =
            Setting.number("policy.score.priority-weight", "0.2", 0, 1, "What a priority of 1 adds to a score.");
    static final Setting<Double> SWITCH_PENALTY = Setting.number(
            "policy.score.switch-penalty", "0.02", 0, 1, "What each finished turn as leader takes off a score.");
    static final Setting<Duration> PENALTY_FADE = Setting.duration(
            "policy.score.penalty-fade", "5m", "1s", "24h", "The time constant with which that penalty fades.");
    static final Setting<Long> HOLD_RANK =
            Setting.whole("policy.score.hold-rank", "2", 1, 30, "The lowest place in which the leader may stay.");
    static final Setting<Double> HOLD_MARGIN = Setting.number(
            "policy.score.hold-margin", "0.05", 0, 1, "The share of the best score by which the leader may trail.");
    static final Setting<Long> PERSIST = Setting.whole(
            "policy.score.persist-cycles",
            "1",
            1,
            10_000,
            "The cycles in a row for which one node must win; 2 adds a silent cycle of confirmation.");
    static final Setting<Duration> COOLDOWN =
            Setting.duration("policy.score.cooldown", "30s", "0s", "24h", "The least time between two moves.");

    static final List<Setting<?>> ALL = List.of(
            TIME_CONSTANT,
            LOAD_WEIGHT,
            STABILITY_WEIGHT,
            PRIORITY_WEIGHT,
            SWITCH_PENALTY,
            PENALTY_FADE,
            HOLD_RANK,
            HOLD_MARGIN,
            PERSIST,
            COOLDOWN);

    private ScoreSettings() {}
}
