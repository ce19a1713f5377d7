package io.evenkeel.internal.metrics;

import io.evenkeel.proto.v1.ClusterStatus;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One metric: its name, the names of its labels, and how to read its series from a status. */
record MetricFamily(
        Kind kind, String name, String help, List<String> labels, Function<ClusterStatus, Stream<Series>> reader) {
    enum Kind {
        GAUGE,
        COUNTER
    }

    /** One value, with a text for each of the family's labels. NaN stands for unknown. */
    record Series(List<String> labels, double value) {
        static Series of(double value, String... labels) {
            return new Series(List.of(labels), value);
        }
    }

    Stream<Series> read(ClusterStatus status) {
        return reader.apply(status);
    }

    Stream<Series> readKnown(ClusterStatus status) {
        return read(status).filter(series -> !Double.isNaN(series.value()));
    }
}
