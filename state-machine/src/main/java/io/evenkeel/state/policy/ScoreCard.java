package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.ScoreState;
import io.evenkeel.state.settings.Settings;
import java.util.Map;

/** One node's figures under {@link ScorePolicy}, with load on a scale of 0 to 1. */
final class ScoreCard {
    record Formula(
            double loadWeight,
            double stabilityWeight,
            double priorityWeight,
            long timeConstantMillis,
            long fadeMillis) {

        static Formula of(Settings settings) {
            return new Formula(
                    settings.get(ScoreSettings.LOAD_WEIGHT),
                    settings.get(ScoreSettings.STABILITY_WEIGHT),
                    settings.get(ScoreSettings.PRIORITY_WEIGHT),
                    settings.get(ScoreSettings.TIME_CONSTANT).toMillis(),
                    settings.get(ScoreSettings.PENALTY_FADE).toMillis());
        }
    }

    private final Formula formula;
    private double average;
    private double variance;
    private long ageMillis;
    private long unsampledMillis;
    private double penalty;
    private double score;

    ScoreCard(Formula formula, ScoreState.Node saved) {
        this.formula = formula;
        average = saved.getAverage();
        variance = saved.getVariance();
        ageMillis = saved.getAgeMillis();
        unsampledMillis = saved.getUnsampledMillis();
        penalty = saved.getPenalty();
        score = saved.getScore();
    }

    /** A new node starts from the cluster's mean, and its score from 0, so that it cannot look idle. */
    void observe(Reading reading, long elapsedMillis, double clusterMean) {
        if (penalty > 0) {
            penalty *= StrictMath.exp(-(double) elapsedMillis / formula.fadeMillis());
        }
        unsampledMillis = isKnown() ? unsampledMillis + elapsedMillis : Math.max(1, elapsedMillis);
        if (reading.silent()) {
            ageMillis = 0;
        } else if (reading.hasLoad()) {
            if (!isKnown()) {
                average = clusterMean;
                variance = 0;
            }
            double alpha = 1 - StrictMath.exp(-(double) unsampledMillis / formula.timeConstantMillis());
            double error = reading.load() / 100 - average;
            average += alpha * error;
            variance = (1 - alpha) * (variance + alpha * error * error);
            ageMillis += unsampledMillis;
            unsampledMillis = 0;
        }
        score = scoreAt(average, reading.priority()) * Math.min(1, (double) ageMillis / formula.timeConstantMillis());
    }

    double scoreAt(double load, double priority) {
        return formula.loadWeight() * (1 - load)
                + formula.stabilityWeight() / (1 + variance)
                + formula.priorityWeight() * priority
                - penalty;
    }

    void penalise(double amount) {
        penalty += amount;
    }

    boolean isKnown() {
        return ageMillis > 0;
    }

    boolean countsInFull() {
        return ageMillis >= formula.timeConstantMillis();
    }

    double score() {
        return score;
    }

    double load() {
        return 100 * average;
    }

    NodeFigures figuresOf(boolean considered) {
        return new NodeFigures(load(), Map.of("score", score, "variance", variance, "penalty", penalty), considered);
    }

    ScoreState.Node save() {
        return ScoreState.Node.newBuilder()
                .setAverage(average)
                .setVariance(variance)
                .setAgeMillis(ageMillis)
                .setUnsampledMillis(unsampledMillis)
                .setPenalty(penalty)
                .setScore(score)
                .build();
    }
}
