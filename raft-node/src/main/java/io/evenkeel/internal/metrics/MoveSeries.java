package io.evenkeel.internal.metrics;

import io.evenkeel.internal.metrics.Family.Series;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MoveCount;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.log.Reasons;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Move counts, with a zero for each that may yet happen: a counter that first appears at 1 shows no increase. */
final class MoveSeries {
    private static final List<String> UNPLANNED = List.of(Reasons.FOUNDED, Reasons.RECOVERED, Reasons.FAILOVER);
    private static final List<String> PLANNED = List.of(
            Reasons.LOAD,
            Reasons.OPERATOR,
            Reasons.RESIGNED,
            Reasons.WORK_FAILED,
            Reasons.INELIGIBLE,
            Reasons.SHUTDOWN,
            Reasons.REMOVED,
            Reasons.SLOW_COMMITS,
            Reasons.STORAGE_FAILED,
            Reasons.TOKENS_RAISED);
    private static final Map<List<String>, Double> ZEROS = zeros();

    private MoveSeries() {}

    static Stream<Series> of(ClusterStatus status) {
        if (status.getMembersCount() == 0) {
            // A node that has yet to join does not know the counts, which need not be zero.
            return Stream.empty();
        }
        Map<List<String>, Double> counts = new LinkedHashMap<>(ZEROS);
        for (MoveCount moves : status.getMovesList()) {
            counts.put(List.of(moves.getReason(), moves.getOutcome()), (double) moves.getCount());
        }
        return counts.entrySet().stream().map(count -> new Series(count.getKey(), count.getValue()));
    }

    private static Map<List<String>, Double> zeros() {
        Map<List<String>, Double> zeros = new LinkedHashMap<>();
        for (String reason : UNPLANNED) {
            zeros.put(List.of(reason, MoveOutcomes.COMPLETED), 0.0);
        }
        for (String reason : PLANNED) {
            for (String outcome : List.of(MoveOutcomes.COMPLETED, MoveOutcomes.ABORTED, MoveOutcomes.EXPIRED)) {
                zeros.put(List.of(reason, outcome), 0.0);
            }
        }
        zeros.put(List.of(Reasons.LOAD, MoveOutcomes.ADVISED), 0.0);
        return zeros;
    }
}
