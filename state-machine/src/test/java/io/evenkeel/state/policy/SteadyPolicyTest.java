package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.Log;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SteadyPolicyTest {
    private final Log log = Log.led(3);

    @Test
    void statusFollowsAnOverloadFromRoomToAMove() {
        log.cycles(10, 20, 30, 10);
        assertThat(log.status().getExplanation()).isEqualTo("n1 is at 20, within the comfort level of 50.");
        log.cycles(3, 60, 30, 10);
        assertThat(log.status().getExplanation())
                .isEqualTo("n1 is at 60 and n3 would be at 10; a move would have saved 30 of the 120 that it takes.");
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
    void workThatIsSlowToStartIsStillLearned() {
        log.cyclesToMove(95, 10, 10);
        log.handOver();
        log.cycles(4, 10, 10, 10);
        log.cycles(30, leaderAt(95));
        assertThat(log.intent()).isNull();
        assertThat(figure("leader_cost")).isEqualTo(85);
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
    void learnedCostIsTestedOnceACalmLeaderHasBeenHotForAMinute() {
        learnACostOf85();
        log.cycles(10, 10, 35, 10);
        assertThat(log.cyclesToMove(10, 35, 95)).isBetween(60, 64);
        assertThat(log.intent().getExplanation()).contains("to test whether leading adds 85");
        assertThat(log.handOver()).isEqualTo("n1");

        log.cycles(10, 10, 35, 95);
        assertThat(figure("leader_cost")).isZero();
        assertThat(log.cyclesToMove(95, 35, 95)).isEqualTo(4);
    }

    @Test
    void learnedCostIsTestedLessOftenEachTimeThatItProvesRight() {
        learnACostOf85();
        for (int seconds : new int[] {60, 240, 960}) {
            log.cycles(10, 10, 10, 10);
            assertThat(log.cyclesToMove(leaderAt(95))).isBetween(seconds, seconds + 4);
            log.handOver();
            log.cycles(11, leaderAt(95));
        }
        assertThat(figure("price")).isEqualTo(120);
    }

    @Test
    void learnedCostDoesNotPinTheSuccessorOfACrash() {
        learnACostOf85();
        log.cycles(10, 10, 10, 10);
        log.failOver("n2");
        assertThat(log.cyclesToMove(10, 95, 10)).isBetween(60, 64);
    }

    @Test
    void fullMeasurementReplacesALearnedCost() {
        learnACostOf85();
        assertThat(cyclesToMove(sample -> sample.setLoad(100).setLeaderCost(2))).isEqualTo(4);
    }

    @Test
    void batchThatHasEndedDoesNotPinItsLeader() {
        assertThat(cyclesToMove(sample -> onThreads(sample, 100, 95))).isEqualTo(-1);
        assertThat(cyclesToMove(sample -> onThreads(sample, 100, 0))).isEqualTo(4);
    }

    @Test
    void garbageCollectionBesideMeasuredWorkMovesNothing() {
        assertThat(cyclesToMove(sample -> onThreads(sample, 95, 78))).isEqualTo(-1);
    }

    @Test
    void workThatTheMeasurementMissesIsLearnedFromOneMove() {
        assertThat(cyclesToMove(sample -> onThreads(sample, 95, 20))).isPositive();
        log.handOver();
        assertThat(cyclesToMove(sample -> onThreads(sample, 95, 20))).isEqualTo(-1);
        assertThat(figure("leader_cost")).isEqualTo(85);
    }

    @Test
    void leaderThatHasStarvedForTwoSecondsMovesOnTheFirstSampleThatSaysSo() {
        log.cycles(10, 10, 10, 10);
        assertThat(cyclesToMove(sample -> sample.setLoad(100).setStarvedMillis(2_000)))
                .isEqualTo(1);
        assertThat(log.intent().getExplanation()).contains("starved");
    }

    @Test
    void shortStarvationIsSatOut() {
        log.cycles(10, 10, 10, 10);
        for (long millis : new long[] {500, 1_500, 1_900}) {
            cycle(sample -> sample.setLoad(100).setStarvedMillis(millis));
        }
        assertThat(log.intent()).isNull();
        assertThat(log.cyclesToMove(10, 10, 10)).isEqualTo(-1);
    }

    @Test
    void leaderThatItsOwnWorkStarvesMovesOnceAtMost() {
        log.cycles(10, 10, 10, 10);
        UnaryOperator<Sample.Builder> starved = sample -> sample.setLoad(100).setStarvedMillis(5_000);
        assertThat(cyclesToMove(starved.andThen(sample -> sample.setLeaderCost(95))::apply))
                .isEqualTo(-1);

        log.cycles(10, 10, 10, 10);
        assertThat(cyclesToMove(starved)).isEqualTo(1);
        log.handOver();
        assertThat(cyclesToMove(starved)).isEqualTo(-1);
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

    /** Leaves n3 leading. */
    private void learnACostOf85() {
        log.cyclesToMove(95, 35, 10);
        log.handOver();
        log.cycles(10, 10, 35, 95);
        assertThat(figure("leader_cost")).isEqualTo(85);
    }

    private static Sample.Builder onThreads(Sample.Builder sample, double load, double cost) {
        return sample.setLoad(load).setLeaderCost(cost).setLeaderCostIsPartial(true);
    }

    private double[] leaderAt(double load) {
        double[] loads = {10, 10, 10};
        loads[Integer.parseInt(log.status().getLeader().substring(1)) - 1] = load;
        return loads;
    }

    /** The followers are at 10. */
    private void cycle(UnaryOperator<Sample.Builder> leader) {
        log.cycle(Stream.of("n1", "n2", "n3")
                .map(id -> Log.sample(id, 10).toBuilder())
                .map(sample -> sample.getNode().equals(log.status().getLeader()) ? leader.apply(sample) : sample)
                .map(Sample.Builder::build)
                .toArray(Sample[]::new));
    }

    private int cyclesToMove(UnaryOperator<Sample.Builder> leader) {
        for (int count = 1; count <= 300; count++) {
            cycle(leader);
            if (log.intent() != null) {
                return count;
            }
        }
        return -1;
    }

    private double figure(String name) {
        return log.status().getFiguresOrThrow(name);
    }
}
