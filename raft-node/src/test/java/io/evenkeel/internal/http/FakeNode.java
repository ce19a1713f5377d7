package io.evenkeel.internal.http;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.metrics.Statuses;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.JobList;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** A real HTTP port on loopback, in front of a status and a history that the test sets. */
final class FakeNode implements AutoCloseable {
    volatile Supplier<ClusterStatus> status = Statuses.leading()::build;
    volatile History history = History.getDefaultInstance();
    volatile Function<GetJobsRequest, JobList> jobs = request -> JobList.getDefaultInstance();
    final AtomicInteger historyReads = new AtomicInteger();

    private final NodeMetrics metrics = new NodeMetrics("fake", new MetricRegistry(), () -> status.get());
    private final HttpEndpoint endpoint;

    FakeNode() throws IOException {
        this(HttpLimits.DEFAULT, 0);
    }

    FakeNode(HttpLimits limits, int port) throws IOException {
        Supplier<History> counted = () -> {
            historyReads.incrementAndGet();
            return history;
        };
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        endpoint = HttpEndpoint.start(
                "fake",
                address,
                new Routes(() -> status.get(), counted, request -> jobs.apply(request), metrics),
                limits);
    }

    /** Makes this the status, as a cycle would. */
    void cycle(ClusterStatus.Builder next) {
        ClusterStatus built = next.build();
        status = () -> built;
        metrics.recentLoad().add(built);
    }

    InetSocketAddress address() {
        return endpoint.address();
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
