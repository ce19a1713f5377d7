package io.evenkeel.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.Metric;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The node's gauges and counters in Micrometer, which gives them the names that the node's own scrape has. */
final class NodeMeters {
    /** One scrape reads every series, and shares one reading of the node. */
    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private record Series(String name, Map<String, String> labels) {}

    private record Reading(long nanos, Map<Series, Metric> metrics) {}

    private final Evenkeel node;
    private final MeterRegistry registry;
    private final Map<Series, Meter> meters = new HashMap<>();
    private volatile Reading reading;

    NodeMeters(Evenkeel node, MeterRegistry registry) {
        this.node = node;
        this.registry = registry;
        this.reading = read();
    }

    /** Series come and go with members and jobs. */
    synchronized void follow() {
        Set<Series> gone = new HashSet<>(meters.keySet());
        current().forEach((series, metric) -> {
            if (!gone.remove(series)) {
                meters.put(series, register(series, metric));
            }
        });
        meters.entrySet().stream()
                .filter(meter -> gone.contains(meter.getKey()))
                .forEach(meter -> registry.remove(meter.getValue()));
        meters.keySet().removeAll(gone);
    }

    private Meter register(Series series, Metric metric) {
        String name = "evenkeel." + series.name().replace('_', '.');
        List<Tag> tags = series.labels().entrySet().stream()
                .map(label -> Tag.of(label.getKey(), label.getValue()))
                .toList();
        return metric.isCounter()
                ? FunctionCounter.builder(name, this, all -> all.valueOf(series))
                        .tags(tags)
                        .description(metric.help())
                        .register(registry)
                : Gauge.builder(name, this, all -> all.valueOf(series))
                        .tags(tags)
                        .description(metric.help())
                        .register(registry);
    }

    private double valueOf(Series series) {
        Metric metric = current().get(series);
        return metric == null ? Double.NaN : metric.value();
    }

    private Map<Series, Metric> current() {
        Reading last = reading;
        if (System.nanoTime() - last.nanos() > FRESH_NANOS) {
            last = read();
            reading = last;
        }
        return last.metrics();
    }

    private Reading read() {
        return new Reading(
                System.nanoTime(),
                node.metrics().stream()
                        .collect(Collectors.toMap(metric -> new Series(metric.name(), metric.labels()), one -> one)));
    }
}
