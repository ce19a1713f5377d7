package io.evenkeel.state.policy;

import static io.evenkeel.state.Log.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.state.Log;
import org.junit.jupiter.api.Test;

class ScorePolicyTest {
    private final Log log = Log.led(3, "score");

    @Test
    void scoreAddsRoomStabilityAndPriority() {
        log.declare("n2", profile -> profile.setPriority(0.25));
        log.cycles(5, 30, 30, 30);
        assertThat(figure("n2", "score")).isEqualTo(0.73);
    }

    @Test
    void averageWeighsASampleByTheTimeSinceTheLast() {
        log.cycles(5, 0, 0, 0);
        log.cycles(4, 0, MISSING, 0);
        log.cycles(1, 0, 100, 100);
        assertThat(log.member("n2").getAverage()).isCloseTo(100 * (1 - Math.exp(-1)), within(0.001));
        assertThat(log.member("n3").getAverage()).isCloseTo(100 * (1 - Math.exp(-0.2)), within(0.001));
    }

    @Test
    void newNodeStartsAtTheClusterMeanWithAScoreThatClimbs() {
        log.cycles(10, 60, 60, MISSING);
        log.cycles(1, 60, 60, 0);
        assertThat(log.member("n3").getAverage()).isCloseTo(40 * Math.exp(-0.2), within(0.001));
        assertThat(figure("n3", "score")).isBetween(0.14, 0.16);
    }

    @Test
    void unevenLoadScoresBelowAnEvenOneOfTheSameMean() {
        for (int i = 0; i < 20; i++) {
            log.cycles(1, 50, 50, 100);
            log.cycles(1, 50, 50, 0);
        }
        assertThat(figure("n3", "score")).isLessThan(figure("n2", "score") - 0.05);
    }

    @Test
    void leaderHoldsInSecondPlaceWithinFivePercent() {
        assertThat(log.cyclesToMove(35, 30, 40)).isEqualTo(-1);
        assertThat(log.status().getFiguresOrThrow("hold_count")).isEqualTo(996);
    }

    @Test
    void leaderGivesWayInThirdPlaceOrBeyondFivePercent() {
        assertThat(log.cyclesToMove(32, 31, 30)).isEqualTo(5);
        assertThat(log.handOver()).isEqualTo("n3");
        assertThat(Log.led(3, "score").cyclesToMove(45, 30, 60)).isPositive();
    }

    @Test
    void confirmingCycleComesBeforeTheMove() {
        log.set("policy.score.persist-cycles", "2").cycles(5, 90, 10, 20);
        assertThat(log.status().getReason()).isEqualTo("confirming");
        assertThat(log.cyclesToMove(90, 10, 20)).isEqualTo(1);
    }

    @Test
    void nextMoveWaitsOutTheCooldown() {
        log.cyclesToMove(90, 10, 20);
        log.handOver();
        assertThat(log.cyclesToMove(10, 90, 20)).isEqualTo(30);
    }

    @Test
    void penaltyGrowsWithEachTurnAndFades() {
        log.cycles(5, 30, 30, 30);
        log.failOver("n2");
        log.failOver("n1");
        log.failOver("n3");
        assertThat(figure("n1", "penalty")).isEqualTo(0.04);
        log.cycles(300, 30, 30, 30);
        assertThat(figure("n1", "penalty")).isCloseTo(0.04 / Math.E, within(0.001));
        assertThat(figure("n1", "score")).isLessThan(figure("n2", "score"));
    }

    private double figure(String id, String name) {
        return log.member(id).getFiguresOrThrow(name);
    }
}
