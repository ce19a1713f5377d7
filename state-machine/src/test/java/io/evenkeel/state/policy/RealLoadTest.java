package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.replay.Replay;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replays what {@code benchmarks/run real-load} recorded, a row to a second: three nodes under quotas, neighbours that
 * come and go, and the measured cost of real work, which the policy is not told here.
 */
class RealLoadTest {
    private static final double COMFORT = 50;

    /** The cooldown, for a neighbour that arrives just after a move, and then the persist count. */
    private static final int MOST_ROWS = 14;

    @ParameterizedTest
    @ValueSource(strings = {"steady", "batch", "database"})
    void leaderLeavesEveryNeighbourThatStaysAndNeverJoinsOne(String work) throws IOException {
        Replay replay = new Replay(List.of("n1", "n2", "n3"), PolicySettings.defaults());
        List<Double> successorLoads = new ArrayList<>();
        int rowsBesideNeighbour = 0;

        for (double[] row : rowsOf(work)) {
            rowsBesideNeighbour = row[replay.leader()] > COMFORT ? rowsBesideNeighbour + 1 : 0;
            assertThat(rowsBesideNeighbour).isLessThanOrEqualTo(MOST_ROWS);
            replay.row(Arrays.copyOf(row, 3), row[3]).ifPresent(move -> successorLoads.add(row[replay.leader()]));
        }

        assertThat(successorLoads).hasSizeBetween(1, 4).allMatch(load -> load < COMFORT);
    }

    private static List<double[]> rowsOf(String work) throws IOException {
        try (InputStream trace = RealLoadTest.class.getResourceAsStream("real-load-" + work + ".csv")) {
            return new String(trace.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> Arrays.stream(line.split(",", -1))
                            .skip(1)
                            .mapToDouble(cell -> cell.isEmpty() ? Double.NaN : Double.parseDouble(cell))
                            .toArray())
                    .toList();
        }
    }
}
