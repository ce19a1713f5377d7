package io.evenkeel.internal.metrics;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that one node measures. It has no thread of its own, and any thread may call it. */
public final class NodeMetrics implements AutoCloseable {
    private final LatencyHistogram commits = new LatencyHistogram(
            "commit_latency", "The time from this node proposing an entry to hearing that it is committed.");
    private final LatencyHistogram gaps =
            new LatencyHistogram("gap", "The time with no leader, in each change that this node has seen.");
    private final List<LatencyHistogram> timings = List.of(commits, gaps);
    private final RecentLoad recentLoad = new RecentLoad();
    private final Supplier<ClusterStatus> status;
    private final @Nullable RegistryEntries entries;

    /**
     * Does not call {@code status} yet, so the node may still be under construction.
     *
     * @param registry the application's, if it has one
     */
    public NodeMetrics(String id, @Nullable MetricRegistry registry, Supplier<ClusterStatus> status) {
        this.status = status;
        this.entries = registry == null ? null : new RegistryEntries(id, registry, status, timings);
        if (entries != null) {
            entries.follow(ClusterStatus.getDefaultInstance());
        }
    }

    public void commitTook(long nanos) {
        commits.add(nanos);
    }

    public void gapWas(long nanos) {
        gaps.add(nanos);
    }

    /** Brings the registry's gauges in line with the members and the policy's figures. */
    public void statusChanged() {
        if (entries != null) {
            entries.follow(status.get());
        }
    }

    /** Prometheus's text format, version 0.0.4, in UTF-8. */
    public byte[] prometheusText() {
        return PrometheusText.of(status.get(), timings);
    }

    public RecentLoad recentLoad() {
        return recentLoad;
    }

    /** Takes this node's metrics out of the registry. */
    @Override
    public void close() {
        if (entries != null) {
            entries.close();
        }
    }
}
