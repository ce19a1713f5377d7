package io.evenkeel.state.policy;

import static io.evenkeel.state.Log.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.Log;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which choosing a leader by load is known to go wrong. */
class KnownFailuresTest {
    private static final long SEED = 1;

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void newNodeDoesNotLookIdle(String policy) {
        Log log = Log.led(3, policy);
        log.cycles(20, 70, 70, 70);
        log.members("n1", "n2", "n3", "n4");
        log.declare("n4", profile -> profile);
        log.cycles(4, 70, 70, 70, 0);
        assertThat(log.intent()).isNull();
        assertThat(log.view().ranking()).endsWith("n4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void gapInSamplesIsNotReadAsLowLoad(String policy) {
        Log log = Log.led(3, policy);
        for (int round = 0; round < 20; round++) {
            log.cycles(1, 70, 70, 70);
            log.cycles(4, 70, MISSING, 70);
        }
        assertThat(log.member("n2").getAverage()).isEqualTo(70);
        assertThat(log.intent()).isNull();
    }

    @Test
    void loadWhosePeriodMatchesTheCycleIsHiddenWithoutJitterAndWarnedOf() {
        assertThat(averageOfPeriodicLoad("0").member("n2").getAverage()).isZero();
        assertThat(averageOfPeriodicLoad("0").status().getWarningsList())
                .singleElement()
                .asString()
                .contains("policy.jitter");

        assertThat(averageOfPeriodicLoad("0.8").member("n2").getAverage())
                .as("seed %d", SEED)
                .isBetween(50.0, 90.0);
        assertThat(averageOfPeriodicLoad("0.8").status().getWarningsList()).isEmpty();
    }

    @Test
    void onlySteadyKeepsLeadershipFromGoingRoundEqualMachines() {
        Story busy = Story.of(3_600, 5, (row, node) -> 8).leadingCosts(row -> 85);
        assertThat(busy.transfers(SEED, "steady")).as("seed %d", SEED).hasSize(1);
        assertThat(busy.transfers(SEED, "threshold")).as("seed %d", SEED).hasSize(514);
        assertThat(busy.transfers(SEED, "score")).as("seed %d", SEED).hasSize(120);
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void successorIsKnownAsSoonWhateverTheWindow(String policy) {
        for (int seconds : new int[] {1, 5, 10, 30}) {
            Log log = Log.led(3, policy)
                    .set("policy.window", "" + seconds)
                    .set("policy.score.time-constant", seconds + "s");
            log.advise(true);
            log.cycles(60, 95, 10, 60);
            log.cycles(2, 95, 60, 10);
            assertThat(log.view().ranking()).as("window of %d s", seconds).startsWith("n3");
        }
    }

    /** n2 is idle for the first quarter of every second and full for the rest; it is read at a jittered moment. */
    private static Log averageOfPeriodicLoad(String jitter) {
        Log log = Log.led(2, "threshold").set("policy.jitter", jitter).set("policy.window", "60");
        Random random = new Random(SEED);
        for (int cycle = 0; cycle < 60; cycle++) {
            double moment = random.nextDouble() * log.view().settings().get(PolicySettings.JITTER);
            log.cycles(1, 0, moment < 0.25 ? 0 : 100);
        }
        return log;
    }
}
