package io.evenkeel.state.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.state.policy.PolicySettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final List<String> TWO = List.of("a", "b");

    @Test
    void transferTakesEffectOnTheNextRowAndIsChargedFor() {
        Replay replay = new Replay(TWO, PolicySettings.defaults());
        List<Transfer> transfers = rows(replay, 100, 0, 90, 10);
        assertThat(transfers).extracting(Transfer::row).containsExactly(7L);
        assertThat(replay.leader()).isEqualTo(1);
        assertThat(replay.result()).isEqualTo(new Result(100, 1, (8 * 40 + 300) / 100.0, (40 + 300) / 100.0, 40, 0, 0));
    }

    @Test
    void columnsKeepTheirNamesWhateverTheyAre() {
        String hot = "web 1 (Zürich) $1";
        String cool = "column-100";
        Transfer transfer = rows(new Replay(List.of(hot, cool), PolicySettings.defaults()), 10, 0, 90, 10)
                .get(0);
        assertThat(transfer)
                .extracting(Transfer::from, Transfer::to, Transfer::reason)
                .containsExactly(hot, cool, "load");
        assertThat(transfer.explanation()).startsWith(hot + " is at 90 and " + cool + " would be at 10");
    }

    @Test
    void leaderBearsTheCostOfLeadingUpToAFullMachineAndThePolicyIsNotTold() {
        List<Transfer> transfers = rows(new Replay(TWO, PolicySettings.defaults()), 10, 95, 10, 10);
        assertThat(transfers.get(0).explanation()).startsWith("a is at 100 and b would be at 10;");
    }

    @Test
    void silentNodeIsScoredAsFullAfterFiveRows() {
        Replay replay = new Replay(TWO, PolicySettings.defaults());
        rows(replay, 1, 0, 10, 10);
        rows(replay, 9, 0, Double.NaN, 10);
        assertThat(replay.result().cost()).isEqualTo(4 * 50 / 10.0);
    }

    @Test
    void strainThatRestsOnNoSampleIsCountedApart() {
        Replay replay = new Replay(TWO, PolicySettings.defaults().with(Map.of("policy.window", "100")));
        rows(replay, 2, 0, Double.NaN, 10);
        rows(replay, 1, 0, 51, 50);
        rows(replay, 7, 0, Double.NaN, 50);
        assertThat(replay.result())
                .extracting(Result::cost, Result::gapCost, Result::neverMovingGapCost)
                .containsExactly((6 + 4 * 50) / 10.0, 4 * 50 / 10.0, 4 * 50 / 10.0);
    }

    @Test
    void underOnChangeASmallRiseIsSeenOnlyAtTheGuardPeriod() {
        Replay replay = new Replay(
                TWO,
                PolicySettings.defaults()
                        .with(Map.of(
                                "policy.trigger",
                                "on-change",
                                "policy.change-delta",
                                "60",
                                "policy.guard-period",
                                "30s")));
        rows(replay, 10, 0, 40, 10);
        assertThat(rows(replay, 50, 0, 95, 10)).extracting(Transfer::row).containsExactly(33L);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void optimumIsTheCheapestOfAllSequencesOfLeaders(long seed) {
        Random random = new Random(seed);
        int blocks = 10;
        int rowsPerBlock = 20;
        double[][] loads = new double[blocks][];
        Replay replay = new Replay(TWO, PolicySettings.defaults());
        rows(replay, 1, 0, 0, 0);
        for (int block = 0; block < blocks; block++) {
            loads[block] = new double[] {50 + random.nextInt(50), 50 + random.nextInt(50)};
            rows(replay, rowsPerBlock, 0, loads[block]);
        }
        double cheapest = Double.MAX_VALUE;
        for (int leaders = 0; leaders < 1 << blocks; leaders++) {
            double total = 0;
            for (int block = 0, last = 0; block < blocks; block++) {
                int leader = (leaders >> block) & 1;
                total += rowsPerBlock * Math.max(0, loads[block][leader] - loads[block][1 - leader])
                        + (leader == last ? 0 : 300);
                last = leader;
            }
            cheapest = Math.min(cheapest, total);
        }
        assertThat(replay.result().optimalCost() * replay.result().rows())
                .as("seed %d", seed)
                .isCloseTo(cheapest, within(1e-6));
    }

    @Test
    void moreColumnsThanAClusterHasMembersAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Replay(Collections.nCopies(31, "n"), PolicySettings.defaults()))
                .withMessage("a trace has 1 to 30 node columns, not 31");
    }

    private static List<Transfer> rows(Replay replay, int count, double leaderCost, double... loads) {
        List<Transfer> transfers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            replay.row(loads, leaderCost).ifPresent(transfers::add);
        }
        return transfers;
    }
}
