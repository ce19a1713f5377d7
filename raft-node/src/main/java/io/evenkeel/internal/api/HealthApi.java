package io.evenkeel.internal.api;

import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import java.util.Set;

/** gRPC's standard health service: serving while this node is up to date and in touch with a majority. */
final class HealthApi extends HealthGrpc.HealthImplBase {
    private static final int MAX_WATCHERS = 1_000;
    private static final Set<String> SERVICES =
            Set.of("", LeaderServiceGrpc.SERVICE_NAME, AdminServiceGrpc.SERVICE_NAME);

    private final LocalView view;
    private final Watchers<HealthCheckResponse> watchers;

    HealthApi(LocalView view, EventLoopGroup loop) {
        this.view = view;
        this.watchers = new Watchers<>(MAX_WATCHERS, this::health, loop);
        view.onHealthChange(watchers::changed);
    }

    @Override
    public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> answer) {
        if (SERVICES.contains(request.getService())) {
            Replies.send(health(request.getService()), answer);
        } else {
            answer.onError(Replies.refusal(Status.NOT_FOUND, "no such service"));
        }
    }

    /** As the protocol asks, a watch of an unknown service is told so and stays open. */
    @Override
    public void watch(HealthCheckRequest request, StreamObserver<HealthCheckResponse> stream) {
        watchers.add(SERVICES.contains(request.getService()) ? "" : "unknown", stream, 0);
    }

    private HealthCheckResponse health(String service) {
        if (!SERVICES.contains(service)) {
            return HealthCheckResponse.newBuilder()
                    .setStatus(ServingStatus.SERVICE_UNKNOWN)
                    .build();
        }
        boolean healthy = view.state().problem(System.nanoTime()).isEmpty();
        return HealthCheckResponse.newBuilder()
                .setStatus(healthy ? ServingStatus.SERVING : ServingStatus.NOT_SERVING)
                .build();
    }

    void close() {
        watchers.close();
    }
}
