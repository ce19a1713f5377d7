package io.evenkeel.internal.api;

import io.evenkeel.internal.application.participant.ParticipantSlot;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.threads.Threads;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.netty.channel.EventLoopGroup;
import java.util.List;

/** Everything on a node's gRPC port. */
public final class PublicApi implements AutoCloseable {
    private final LeaderApi leader;
    private final AdminApi admin;
    private final HealthApi health;
    private final boolean secured;

    public PublicApi(
            LocalView view,
            ParticipantSlot participantSlot,
            ClusterChanges changes,
            boolean secured,
            EventLoopGroup loop,
            Threads threads) {
        this.leader = new LeaderApi(view, participantSlot, loop);
        this.admin = new AdminApi(view, changes, loop, threads);
        this.health = new HealthApi(view, loop);
        this.secured = secured;
    }

    @SuppressWarnings("deprecation") // Many tools still speak only the older version of reflection.
    public List<ServerServiceDefinition> services() {
        List<ServerInterceptor> guards = secured ? List.of(new Permissions()) : List.of();
        return List.of(
                ServerInterceptors.intercept(leader, guards),
                ServerInterceptors.intercept(admin, guards),
                health.bindService(),
                ProtoReflectionServiceV1.newInstance().bindService(),
                ProtoReflectionService.newInstance().bindService());
    }

    @Override
    public void close() {
        leader.close();
        admin.close();
        health.close();
    }
}
