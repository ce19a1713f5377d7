package io.evenkeel.internal.metrics;

import io.evenkeel.Metric;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The gauges and counters of a scrape as plain values, for a metrics library of the application's choice. */
public final class MetricValues {
    private MetricValues() {}

    public static List<Metric> of(ClusterStatus status) {
        return MetricFamilies.ALL.stream()
                .flatMap(family -> family.readKnown(status)
                        .map(series -> new Metric(
                                family.name(),
                                zip(family.labels(), series.labels()),
                                series.value(),
                                family.kind() == MetricFamily.Kind.COUNTER,
                                family.help())))
                .toList();
    }

    private static Map<String, String> zip(List<String> names, List<String> values) {
        return IntStream.range(0, names.size()).boxed().collect(Collectors.toUnmodifiableMap(names::get, values::get));
    }
}
