package io.evenkeel.internal.metrics;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricRegistry;
import io.evenkeel.internal.metrics.MetricFamily.Series;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's entries in a registry that the application and other nodes may share. They are named
 * {@code evenkeel.<id>.<metric>.<label>...}, follow the membership, and are all removed on close.
 */
final class RegistryEntries implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryEntries.class);

    private record Key(String metric, List<String> labels) {}

    private final String prefix;
    private final MetricRegistry registry;
    private final Supplier<ClusterStatus> status;
    private final List<LatencyHistogram> timings;
    private final Map<Key, Metric> registered = new HashMap<>();
    private boolean closed;
    private boolean warned;

    RegistryEntries(
            String id, MetricRegistry registry, Supplier<ClusterStatus> status, List<LatencyHistogram> timings) {
        this.prefix = "evenkeel." + id + ".";
        this.registry = registry;
        this.status = status;
        this.timings = timings;
    }

    /** Adds a gauge for each new series in {@code now}, and removes those that have gone. */
    synchronized void follow(ClusterStatus now) {
        if (closed) {
            return;
        }
        Set<Key> gone = new HashSet<>(registered.keySet());
        for (LatencyHistogram timing : timings) {
            Key key = new Key(timing.name(), List.of());
            if (!gone.remove(key)) {
                add(key, timing.timer());
            }
        }
        for (MetricFamily family : MetricFamilies.ALL) {
            family.read(now).forEach(series -> {
                Key key = new Key(family.name(), series.labels());
                if (!gone.remove(key)) {
                    add(key, gauge(family, key.labels()));
                }
            });
        }
        gone.forEach(this::remove);
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(registered.keySet()).forEach(this::remove);
    }

    /** Reads afresh, since a lease can end between two cycles. */
    private Gauge<Double> gauge(MetricFamily family, List<String> labels) {
        return () -> family.read(status.get())
                .filter(series -> series.labels().equals(labels))
                .map(Series::value)
                .findFirst()
                .orElse(Double.NaN);
    }

    private void add(Key key, Metric metric) {
        registered.put(key, metric);
        change(() -> registry.register(name(key), metric));
    }

    @SuppressWarnings("ReferenceEquality") // A name that was already taken still belongs to whoever took it.
    private void remove(Key key) {
        Metric ours = registered.remove(key);
        if (registry.getMetrics().get(name(key)) == ours) {
            change(() -> registry.remove(name(key)));
        }
    }

    /** A taken name, or a listener of the application's that throws, must not stop the node. */
    private void change(Runnable change) {
        try {
            change.run();
        } catch (RuntimeException e) {
            if (!warned) {
                warned = true;
                LOG.warn("The registry refused a change to the metrics {}*: {}", prefix, e.toString());
            }
        }
    }

    private String name(Key key) {
        return MetricRegistry.name(prefix + key.metric(), key.labels().toArray(String[]::new));
    }
}
