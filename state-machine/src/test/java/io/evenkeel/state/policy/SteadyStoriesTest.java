package io.evenkeel.state.policy;

import static io.evenkeel.state.Log.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.replay.Transfer;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "seed {0}")
@MethodSource("seeds")
class SteadyStoriesTest {
    @Parameter
    long seed;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 8));
    }

    @Test
    void leaderWithRoomStaysHoweverIdleTheOthers() {
        assertAtMost(0, Story.of(600, 3, (row, node) -> node == 1 ? 40 : 5));
    }

    @Test
    void nothingMovesWhenEveryNodeIsHot() {
        assertAtMost(0, Story.of(600, 5, (row, node) -> 90).withNoise(3));
    }

    @Test
    void shortSpikeIsSatOut() {
        assertAtMost(0, Story.of(300, 5, (row, node) -> node == 1 && row >= 100 && row <= 102 ? 100 : 30));
    }

    @Test
    void spikesThatAreFarApartNeverAddUp() {
        assertAtMost(0, Story.of(3_000, 3, (row, node) -> node == 1 && row % 150 >= 147 ? 100 : 10));
    }

    @Test
    void spikesThatKeepComingMoveTheLeader() {
        assertOne(20, 100, Story.of(600, 3, (row, node) -> node == 1 && row % 10 == 9 ? 100 : 20));
    }

    @Test
    void suddenOverloadIsAnsweredInSeconds() {
        assertOne(100, 106, Story.of(300, 5, (row, node) -> node == 1 && row >= 100 ? 92 : 30));
    }

    @Test
    void overloadJustAfterANoisyStartIsAnsweredAsFast() {
        assertOne(8, 12, Story.of(200, 3, (row, node) -> row < 4 ? 95 : node == 1 && row >= 8 ? 100 : 5));
    }

    @Test
    void noisyStartAloneMovesNothing() {
        assertAtMost(0, Story.of(200, 3, (row, node) -> row < (node == 1 ? 7 : 2) ? 95 : 5));
    }

    @Test
    void secondLeaderIsMovedAsPromptlyAsTheFirst() {
        Story story = Story.of(600, 5, (row, node) -> switch (node) {
            case 1 -> 70;
            case 2 -> row < 300 ? 20 : 92;
            default -> 33;
        });
        List<Transfer> transfers = story.leadingCosts(row -> 15).transfers(seed);
        assertThat(transfers).as("seed %d", seed).hasSize(2);
        assertThat(transfers.get(1).row()).as("seed %d", seed).isBetween(300L, 310L);
    }

    @Test
    void neighbourThatArrivesJustAfterAMoveIsLeftAsTheCooldownEnds() {
        Story story = Story.of(200, 3, (row, node) -> switch (node) {
            case 1 -> row < 100 ? 10 : 95;
            case 2 -> row < 105 ? 10 : 95;
            default -> 30;
        });
        assertThat(story.leadingCosts(row -> 5).transfers(seed))
                .extracting(Transfer::row)
                .containsExactly(103L, 114L);
    }

    @Test
    void slowClimbIsAnsweredSoonAfterItPassesComfort() {
        assertOne(
                300,
                450,
                Story.of(900, 5, (row, node) -> node == 1 ? 30 + Math.max(0, Math.min(60, (row - 100) / 10.0)) : 30));
    }

    @Test
    void smallOverloadThatLastsIsLeft() {
        assertOne(30, 300, Story.of(2_000, 3, (row, node) -> node == 1 ? 62 : 60));
        assertOne(
                10, 120, Story.of(2_000, 3, (row, node) -> node == 1 ? 64 : 60).withNoise(5));
    }

    @Test
    void equallyHotMachinesKeepTheirLeader() {
        assertAtMost(0, Story.of(2_000, 5, (row, node) -> 70).withNoise(3));
    }

    @Test
    void nodeThatIsUsuallyIdleButHasJustGotBusyIsPassedOver() {
        Story story = Story.of(700, 3, (row, node) -> switch (node) {
            case 1 -> row < 600 ? 20 : 95;
            case 2 -> row < 580 ? 5 : 45;
            default -> 32;
        });

        assertThat(assertOne(600, 606, story)).isEqualTo("n3");
    }

    @Test
    void nodeThatHasJustGotIdleIsPreferred() {
        Story story = Story.of(200, 30, (row, node) -> switch (node) {
            case 1 -> row < 50 ? 30 : 95;
            case 17 -> row < 40 ? 30 : 5;
            default -> 30;
        });
        assertThat(assertOne(50, 56, story.withNoise(0))).isEqualTo("n17");
        assertThat(assertOne(50, 56, story)).isEqualTo("n17");
    }

    @Test
    void leastLoadedOfManyTakesOver() {
        double[] loads = {95, 35, 28, 40, 20, 33, 45, 30};
        assertThat(assertOne(0, 10, Story.of(300, 8, (row, node) -> loads[node - 1])))
                .isEqualTo("n5");
    }

    @Test
    void calmNodeIsPreferredToASpikyOneWithALowerMean() {
        Story story = Story.of(300, 3, (row, node) -> switch (node) {
            case 1 -> row < 200 ? 20 : 95;
            case 2 -> row % 8 == 7 ? 60 : 8;
            default -> 20;
        });
        assertThat(assertOne(200, 206, story)).isEqualTo("n3");
    }

    @Test
    void leadershipDoesNotGoRoundEqualMachines() {
        assertAtMost(2, Story.of(2_000, 5, (row, node) -> 40).withNoise(5).leadingCosts(row -> 15));
    }

    @Test
    void leadershipDoesNotGoRoundThirtyVeryNoisyMachines() {
        assertAtMost(4, Story.of(2_000, 30, (row, node) -> 40).withNoise(10).leadingCosts(row -> 30));
    }

    @Test
    void leaderThatIsBusyOnlyWithLeadingMovesOnceAtMost() {
        assertAtMost(1, Story.of(3_600, 5, (row, node) -> 8).leadingCosts(row -> 85));
    }

    @Test
    void leaderThatWorksInBurstsSettles() {
        long phase = 7 * seed;
        assertAtMost(3, Story.of(3_600, 5, (row, node) -> 8).leadingCosts(row -> (row + phase) % 60 < 15 ? 80 : 0));
    }

    @Test
    void quickSwingsAreNotChased() {
        assertAtMost(1, Story.of(1_200, 3, (row, node) -> Story.swing(row, node, 15)));
    }

    @Test
    void slowSwingsAreSoonNoLongerChased() {
        assertAtMost(4, Story.of(1_200, 3, (row, node) -> Story.swing(row, node, 60)));
    }

    @Test
    void nodeThatJoinsColdIsNotTakenForIdle() {
        Story story = Story.of(400, 4, (row, node) -> switch (node) {
            case 1 -> row < 100 ? 30 : 92;
            case 2 -> 48;
            case 3 -> 35;
            default -> row < 100 ? MISSING : Math.min(75, 19 * (row - 100));
        });
        assertThat(assertOne(100, 110, story)).isEqualTo("n3");
    }

    @Test
    void nodeThatLosesSamplesIsNotTakenForIdle() {
        Story story = Story.of(400, 3, (row, node) -> switch (node) {
            case 1 -> row < 100 ? 45 : 92;
            case 2 -> row % 5 < 2 ? MISSING : 70;
            default -> 50;
        });
        assertThat(assertOne(100, 110, story)).isEqualTo("n3");
    }

    @Test
    void oneLateSampleDoesNotSendTheLeadToAWorseNode() {
        for (int late : List.of(100, 101, 102, 103, 104)) {
            Story story = Story.of(200, 3, (row, node) -> switch (node) {
                case 1 -> row < 100 ? 30 : 95;
                case 2 -> 40;
                default -> row == late ? MISSING : 10;
            });
            assertThat(assertOne(100, 106, story)).isEqualTo("n3");
        }
    }

    @Test
    void nodeThatHasJustFallenSilentIsNotChosen() {
        Story story = Story.of(400, 3, (row, node) -> switch (node) {
            case 1 -> row < 100 ? 30 : 92;
            case 2 -> row < 99 ? 10 : MISSING;
            default -> 35;
        });
        assertThat(assertOne(100, 110, story)).isEqualTo("n3");
    }

    private void assertAtMost(int transfers, Story story) {
        assertThat(story.transfers(seed)).as("seed %d", seed).hasSizeLessThanOrEqualTo(transfers);
    }

    /** Returns the new leader. */
    private String assertOne(long firstRow, long lastRow, Story story) {
        List<Transfer> transfers = story.transfers(seed);
        assertThat(transfers).as("seed %d", seed).hasSize(1);
        assertThat(transfers.get(0).row()).as("seed %d", seed).isBetween(firstRow, lastRow);
        return transfers.get(0).to();
    }
}
