package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.PolicyState;
import io.evenkeel.state.settings.Settings;
import java.util.Map;
import java.util.Optional;

/**
 * A way to decide who should lead. A verdict is only a recommendation, so a policy changes its state for what it
 * observes and is told has happened, never for what it has said.
 */
public interface Policy {

    /** The policy that the settings name, with its part of the saved state; that of another policy is ignored. */
    static Policy of(Settings settings, PolicyState saved) {
        return switch (settings.get(PolicySettings.NAME)) {
            case "threshold" -> new ThresholdPolicy(settings, saved.getThreshold());
            case "score" -> new ScorePolicy(settings, saved.getScore());
            default -> new SteadyPolicy(settings, saved.getSteady());
        };
    }

    void observe(Round round);

    /** The verdict on the round just observed. Asked only when the leader is warm and has a challenger. */
    Verdict verdict(Round round, Reading leader);

    void leaderChanged(Succession succession);

    /** Drops what is known of a node that has left or been replaced. */
    void forget(String id);

    /** Orders successors, lowest first. It goes by the recent load, since a failure cannot wait for an average. */
    double burden(String id, double recentLoad, double priority);

    /** How many samples a node must have given, as of this cycle, before it counts. */
    default long warmUp(long configured, long cycle) {
        return configured;
    }

    /** The working figures for the whole cluster. */
    Map<String, Double> figures();

    /** Empty while the node has no average. */
    Optional<NodeFigures> figuresOf(String id);

    PolicyState save();
}
