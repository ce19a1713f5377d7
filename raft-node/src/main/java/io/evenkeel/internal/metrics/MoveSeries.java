package io.evenkeel.internal.metrics;

import com.google.common.collect.Iterables;
import io.evenkeel.internal.metrics.MetricFamily.Series;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MoveCount;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.log.Reasons;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Move counts, with a zero for each that may yet happen: a counter that first appears at 1 shows no increase. */
final class MoveSeries {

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
            Reasons.TOKENS_RAISED,
            Reasons.DRAINED);
    private static final Map<List<String>, Double> DEFAULT_ZEROS = zeros(List.of(Reasons.FOUNDED), List.of());
    private static final Map<List<String>, Double> NAMED_ZEROS =
            zeros(List.of(Reasons.OFFERED), List.of(Reasons.WITHDRAWN, Reasons.BALANCE));

    private MoveSeries() {}

    static Stream<Series> ofDefaultJob(ClusterStatus status) {
        return of(status, DEFAULT_ZEROS, moves -> !moves.getNamedJobs());
    }

    static Stream<Series> ofNamedJobs(ClusterStatus status) {
        return of(status, status.getNamedJobs() == 0 ? Map.of() : NAMED_ZEROS, MoveCount::getNamedJobs);
    }

    private static Stream<Series> of(
            ClusterStatus status, Map<List<String>, Double> zeros, Predicate<MoveCount> wanted) {
        if (status.getMembersCount() == 0) {
            // A node that has yet to join does not know the counts, which need not be zero.
            return Stream.empty();
        }
        Map<List<String>, Double> counts = new LinkedHashMap<>(zeros);
        status.getMovesList().stream()
                .filter(wanted)
                .forEach(
                        moves -> counts.put(List.of(moves.getReason(), moves.getOutcome()), (double) moves.getCount()));
        return counts.entrySet().stream().map(count -> new Series(count.getKey(), count.getValue()));
    }

    private static Map<List<String>, Double> zeros(List<String> ownUnplanned, List<String> ownPlanned) {
        Map<List<String>, Double> zeros = new LinkedHashMap<>();
        for (String reason : Iterables.concat(ownUnplanned, List.of(Reasons.RECOVERED, Reasons.FAILOVER))) {
            zeros.put(List.of(reason, MoveOutcomes.COMPLETED), 0.0);
        }
        for (String reason : Iterables.concat(PLANNED, ownPlanned)) {
            for (String outcome : List.of(MoveOutcomes.COMPLETED, MoveOutcomes.ABORTED, MoveOutcomes.EXPIRED)) {
                zeros.put(List.of(reason, outcome), 0.0);
            }
        }
        zeros.put(List.of(Reasons.LOAD, MoveOutcomes.ADVISED), 0.0);
        return zeros;
    }
}
