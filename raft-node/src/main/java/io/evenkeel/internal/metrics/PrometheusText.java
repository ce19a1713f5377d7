package io.evenkeel.internal.metrics;

import io.evenkeel.internal.metrics.MetricFamily.Series;
import io.evenkeel.proto.v1.ClusterStatus;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Writes one scrape. No other class names the Prometheus library, so a node that is never scraped never loads it. */
final class PrometheusText {
    private static final String PREFIX = "evenkeel_";

    private PrometheusText() {}

    static byte[] of(ClusterStatus status, List<LatencyHistogram> timings) {
        MetricSnapshots.Builder scrape = MetricSnapshots.builder().metricSnapshot(info(status));
        for (MetricFamily family : MetricFamilies.ALL) {
            List<Series> known = family.readKnown(status).toList();
            scrape.metricSnapshot(
                    switch (family.kind()) {
                        case GAUGE -> gauge(family, known);
                        case COUNTER -> counter(family, known);
                    });
        }
        timings.forEach(timing -> scrape.metricSnapshot(histogram(timing)));

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, scrape.build());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private static MetricSnapshot info(ClusterStatus status) {
        Labels labels = Labels.of(
                List.of("id", "cluster_id", "policy", "mode"),
                List.of(status.getNode(), status.getCluster(), status.getPolicy(), status.getMode()));
        return InfoSnapshot.builder()
                .name(PREFIX + "node")
                .help("Which node this is, and how its cluster decides.")
                .dataPoint(InfoDataPointSnapshot.builder().labels(labels).build())
                .build();
    }

    private static MetricSnapshot gauge(MetricFamily family, List<Series> known) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + family.name()).help(family.help());
        for (Series series : known) {
            gauge.dataPoint(GaugeDataPointSnapshot.builder()
                    .labels(Labels.of(family.labels(), series.labels()))
                    .value(series.value())
                    .build());
        }
        return gauge.build();
    }

    private static MetricSnapshot counter(MetricFamily family, List<Series> known) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + family.name()).help(family.help());
        for (Series series : known) {
            counter.dataPoint(CounterDataPointSnapshot.builder()
                    .labels(Labels.of(family.labels(), series.labels()))
                    .value(series.value())
                    .build());
        }
        return counter.build();
    }

    private static MetricSnapshot histogram(LatencyHistogram timing) {
        return HistogramSnapshot.builder()
                .name(PREFIX + timing.name() + "_seconds")
                .help(timing.help())
                .dataPoint(timing.buckets((bounds, counts, sum) -> HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                        .sum(sum)
                        .build()))
                .build();
    }
}
