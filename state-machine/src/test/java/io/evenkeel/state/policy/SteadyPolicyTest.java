package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.Log;
import org.junit.jupiter.api.Test;

class SteadyPolicyTest {
    private final Log log = Log.led(3);

    @Test
    void statusFollowsAnOverloadFromRoomToAMove() {
        log.cycles(10, 20, 30, 10);
        assertThat(log.status().getExplanation()).isEqualTo("n1 is at 20, within the comfort level of 50.");
        log.cycles(3, 60, 30, 10);
        assertThat(log.status().getExplanation())
                .isEqualTo("n1 is at 60 and n3 would be at 10; a move would have saved 29 of the 120 that it takes.");
        assertThat(log.status().getMoveProgress()).isBetween(0.2, 0.3);
        assertThat(log.member("n3").getRole()).isEqualTo("candidate");
        assertThat(log.cyclesToMove(60, 30, 10)).isEqualTo(9);
    }

    @Test
    void smallGapMovesSlowly() {
        log.cycles(10, 5, 5, 5);
        assertThat(log.cyclesToMove(55, 5, 5)).isEqualTo(24);
    }

    @Test
    void costOfLeadingIsLearnedFromAMove() {
        log.cyclesToMove(95, 40, 10);
        log.handOver();
        log.cycles(10, 70, 40, 35);
        assertThat(figure("leader_cost")).isEqualTo(25);
    }

    @Test
    void measuredCostOfLeadingSparesTheFirstMove() {
        for (int cycle = 0; cycle < 200; cycle++) {
            log.cycle(
                    Log.sample("n1", 93).toBuilder().setLeaderCost(85).build(),
                    Log.sample("n2", 8),
                    Log.sample("n3", 8));
        }
        assertThat(log.intent()).isNull();
        assertThat(figure("leader_cost")).isEqualTo(85);
    }

    @Test
    void newLeaderThatTurnsHotByItselfIsNotPinned() {
        log.cyclesToMove(75, 35, 10);
        log.handOver();
        assertThat(log.cyclesToMove(75, 35, 90)).isBetween(11, 15);
        assertThat(log.handOver()).isEqualTo("n2");
    }

    @Test
    void overloadThatEndsWithTheMoveIsNotTakenForTheCostOfLeading() {
        log.cyclesToMove(95, 35, 10);
        log.handOver();
        log.cycles(20, 10, 35, 10);
        assertThat(figure("leader_cost")).isLessThan(3);
    }

    @Test
    void wrongCostOfLeadingIsCorrectedWithoutAnotherMove() {
        log.cyclesToMove(95, 35, 10);
        log.handOver();
        log.cycles(10, 10, 35, 95);
        assertThat(figure("leader_cost")).isEqualTo(85);
        log.cycles(600, 10, 35, 10);
        assertThat(log.cyclesToMove(10, 35, 95)).isEqualTo(4);
    }

    @Test
    void raisedPriceDoesNotDelayARealOverload() {
        for (int row = 0; row < 600; row++) {
            log.cycles(1, Story.swing(row, 1, 60), Story.swing(row, 2, 60), Story.swing(row, 3, 60));
            if (log.intent() != null) {
                log.handOver();
            }
        }
        assertThat(figure("price")).isGreaterThan(400);
        double[] loads = {20, 20, 20};
        loads[Integer.parseInt(log.status().getLeader().substring(1)) - 1] = 95;
        assertThat(log.cyclesToMove(loads)).isBetween(1, 5);
    }

    @Test
    void priorityDecidesANearTieButNoMore() {
        log.declare("n2", profile -> profile.setPriority(1));
        log.advise(true);
        log.cycles(20, 95, 23, 20);
        assertThat(log.status().getRecommended()).isEqualTo("n2");
        log.cycles(40, 95, 40, 20);
        assertThat(log.status().getRecommended()).isEqualTo("n3");
    }

    @Test
    void priorityAloneMovesNothing() {
        log.declare("n2", profile -> profile.setPriority(1));
        assertThat(log.cyclesToMove(70, 70, 70)).isEqualTo(-1);
    }

    @Test
    void followerAboveTheCeilingIsNoRefuge() {
        assertThat(log.cyclesToMove(100, 85, 85)).isEqualTo(-1);
    }

    @Test
    void successorOfACrashCanBeMovedWithoutACooldown() {
        log.cycles(10, 10, 10, 10);
        log.failOver("n2");
        assertThat(log.cyclesToMove(10, 100, 10)).isEqualTo(4);
    }

    @Test
    void persistCyclesHoldsBackEvenTheLargestGap() {
        log.set("policy.steady.persist-cycles", "30").cycles(10, 5, 5, 5);
        assertThat(log.cyclesToMove(100, 5, 5)).isEqualTo(30);
    }

    private double figure(String name) {
        return log.status().getFiguresOrThrow(name);
    }
}
