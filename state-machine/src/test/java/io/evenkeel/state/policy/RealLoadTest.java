package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.Log;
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
 * come and go, and the measured cost of real work.
 */
class RealLoadTest {
    private static final double COMFORT = 50;

    /** The cooldown, for a neighbour that arrives just after a move, and the cycle that ends it. */
    private static final int MOST_ROWS = 11;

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

    @ParameterizedTest
    @ValueSource(strings = {"steady", "batch", "database"})
    void neighboursAreNotLearnedAsCostBesideAMeasurement(String work) throws IOException {
        Log log = Log.led(3);
        int leader = 0;
        for (double[] row : rowsOf(work)) {
            Sample[] samples = new Sample[3];
            Arrays.setAll(samples, node -> Log.sample("n" + (node + 1), row[node]));
            if (!Double.isNaN(row[leader])) {
                samples[leader] = samples[leader].toBuilder()
                        .setLoad(Math.min(100, row[leader] + row[3]))
                        .setLeaderCost(row[3])
                        .setLeaderCostIsPartial(true)
                        .build();
                log.cycle(samples);
                assertThat(log.status().getFiguresOrThrow("leader_cost")).isLessThan(row[3] + 5);
            }
            if (log.intent() != null) {
                leader = Integer.parseInt(log.handOver().substring(1)) - 1;
            }
        }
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
