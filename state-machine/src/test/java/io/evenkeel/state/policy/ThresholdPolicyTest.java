package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.Log;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThresholdPolicyTest {
    private final Log log = Log.led(4, "threshold");

    @Test
    void hotLeaderOfFourIsMovedOnTheThirdCycleToTheLowerId() {
        assertThat(log.cyclesToMove(70, 30, 30, 30)).isEqualTo(3);
        assertThat(log.handOver()).isEqualTo("n2");
        assertThat(log.lastRecord().getFiguresMap())
                .containsEntry("cluster_average", 40.0)
                .containsEntry("threshold", 2.5);
        assertThat(log.lastRecord().getMembers(1).getFiguresMap()).containsEntry("qualified_cycles", 3.0);
    }

    @ParameterizedTest
    @CsvSource({"4, 2.5", "9, 1.667", "30, 1.5"})
    void thresholdNarrowsWithTheNodesOnline(int online, double threshold) {
        Log large = Log.led(30, "threshold");
        double[] loads = new double[online];
        Arrays.fill(loads, 20);
        large.cycles(1, loads);
        assertThat(large.status().getFiguresMap()).containsEntry("threshold", threshold);
    }

    @Test
    void lowestAverageAmongTheQualifiedWins() {
        log.cyclesToMove(70, 30, 20, 25);
        assertThat(log.handOver()).isEqualTo("n3");
    }

    @Test
    void bothMustBeOutsideTheBand() {
        assertThat(log.cyclesToMove(46, 40, 40, 40)).isEqualTo(-1);
        assertThat(log.status().getReason()).isEqualTo("no_better_node");
    }

    @Test
    void oneCycleInsideTheBandRestartsTheCount() {
        log.set("policy.window", "1").cycles(2, 70, 30, 30, 30);
        log.cycles(1, 30, 30, 30, 30);
        assertThat(log.cyclesToMove(70, 30, 30, 30)).isEqualTo(3);
    }

    @Test
    void countingResumesOnTheFifthCycleAfterAMove() {
        log.set("policy.window", "1").cyclesToMove(70, 30, 30, 30);
        log.handOver();
        log.cycles(4, 30, 70, 30, 30);
        assertThat(log.status().getReason()).isEqualTo("cooling_down");
        assertThat(log.cyclesToMove(30, 70, 30, 30)).isEqualTo(3);
    }

    @Test
    void failedTransferStartsNoCooldown() {
        log.cyclesToMove(70, 30, 30, 30);
        log.abort();
        assertThat(log.cyclesToMove(70, 30, 30, 30)).isEqualTo(1);
        assertThat(log.handOver()).isEqualTo("n3");
    }
}
