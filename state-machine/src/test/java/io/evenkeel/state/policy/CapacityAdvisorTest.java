package io.evenkeel.state.policy;

import static io.evenkeel.state.Log.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.Log;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityAdvisorTest {
    @ParameterizedTest
    @CsvSource({
        "5, 90, scale_out, 8",
        "3, 76, scale_out, 4",
        "5, 75, hold, 5",
        "5, 50, hold, 5",
        "4, 49, scale_in, 3",
        "9, 40, scale_in, 6",
        "9, 1, scale_in, 3",
        "3, 1, hold, 3"
    })
    void evenLoadGivesAdviceWithANodeCount(int nodes, double load, String action, int advised) {
        Log log = Log.led(nodes);
        log.cycles(70, even(nodes, load));
        assertThat(advice(log)).isEqualTo(action + " " + advised);
        assertThat(log.status().getCapacity().getLevel()).isEqualTo(load);
        assertThat(log.intent()).isNull();
    }

    @Test
    void adviceWaitsForWarmNodesAndThenForThreeHighCycles() {
        Log log = Log.led(3);
        log.cycles(59, even(3, 90));
        assertThat(advice(log)).isEqualTo("none 3");
        log.cycles(2, even(3, 90));
        assertThat(advice(log)).isEqualTo("hold 3");
        log.cycles(1, even(3, 90));
        assertThat(log.status().getCapacity().getExplanation())
                .isEqualTo("The mean load is 90, above 75; 5 nodes would run at 54.");
    }

    @Test
    void scalingInWaitsForFiveLowCycles() {
        Log log = Log.led(5);
        log.cycles(63, even(5, 10));
        assertThat(advice(log)).isEqualTo("hold 5");
        log.cycles(1, even(5, 10));
        assertThat(advice(log)).isEqualTo("scale_in 3");
    }

    @Test
    void levelIsTheMeanOfTheLastThirtySeconds() {
        Log log = Log.led(3);
        log.cycles(60, even(3, 0));
        log.cycles(15, even(3, 60));
        assertThat(log.status().getCapacity().getLevel()).isEqualTo(30);
        log.cycles(15, even(3, 60));
        assertThat(log.status().getCapacity().getLevel()).isEqualTo(60);
    }

    @Test
    void neverScalesInSoFarThatTheRestWouldBeHot() {
        Log log = Log.led(4).set("policy.capacity.low", "70");
        log.cycles(70, even(4, 60));
        assertThat(advice(log)).isEqualTo("hold 4");
    }

    @Test
    void oneHotLeaderIsNoReasonToScaleOut() {
        Log log = Log.led(3);
        log.cycles(70, 100, 70, 70);
        assertThat(advice(log)).isEqualTo("hold 3");
    }

    @Test
    void thereIsNoAdviceWhileMoreThanAMinorityIsSilent() {
        Log log = Log.led(5);
        log.cycles(70, 90, 90, 90, MISSING, MISSING);
        assertThat(advice(log)).isEqualTo("scale_out 8");
        log.cycles(6, 90, 90);
        assertThat(advice(log)).isEqualTo("none 5");
    }

    @Test
    void thereIsNoAdviceJustAfterTheMembershipChanged() {
        Log log = Log.led(4);
        log.cycles(70, even(4, 90));
        log.members("n1", "n2", "n3");
        log.cycles(59, even(3, 90));
        assertThat(advice(log)).isEqualTo("none 3");
        log.cycles(3, even(3, 90));
        assertThat(advice(log)).isEqualTo("scale_out 5");
    }

    private static double[] even(int nodes, double load) {
        double[] loads = new double[nodes];
        Arrays.fill(loads, load);
        return loads;
    }

    private static String advice(Log log) {
        return log.status().getCapacity().getAction() + " "
                + log.status().getCapacity().getRecommendedNodes();
    }
}
