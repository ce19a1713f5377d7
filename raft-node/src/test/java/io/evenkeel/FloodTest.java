package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.connect;
import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients that ask too much are refused, and the leader keeps its lease. */
class FloodTest {
    private final List<ManagedChannel> channels = new ArrayList<>();

    @AfterEach
    void disconnect() {
        channels.forEach(ManagedChannel::shutdownNow);
    }

    private ManagedChannel open(TestCluster cluster, String id) {
        channels.add(connect(cluster, id));
        return channels.get(channels.size() - 1);
    }

    @Test
    void watchersPastTheLimitAndOversizedRequestsAreRefusedWhileTheLeaseHolds() {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "4s"))) {
            Leader leader = cluster.awaitLeader();
            Queue<Status.Code> refusals = new ConcurrentLinkedQueue<>();
            for (int connection = 0; connection < 11; connection++) {
                ManagedChannel channel = open(cluster, leader.id());
                for (int watcher = 0; watcher < 910; watcher++) {
                    watchWithoutReading(channel, refusals);
                }
            }
            eventually().until(() -> refusals.size() >= 10);

            AdminServiceGrpc.AdminServiceBlockingStub admin =
                    AdminServiceGrpc.newBlockingStub(open(cluster, leader.id()));
            assertThatThrownBy(() -> admin.transfer(TransferRequest.newBuilder()
                            .setTo("n".repeat(20_000))
                            .build()))
                    .hasMessageStartingWith("RESOURCE_EXHAUSTED");
            for (int call = 0; call < 200; call++) {
                assertThat(admin.getStatus(GetStatusRequest.getDefaultInstance())
                                .getLeader())
                        .isEqualTo(leader.id());
            }
            awaitCycles(cluster, leader.id(), 10);
            assertThat(refusals).hasSize(10).containsOnly(Status.Code.RESOURCE_EXHAUSTED);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);
        }
    }

    private static void watchWithoutReading(ManagedChannel channel, Queue<Status.Code> refusals) {
        ClientCall<WatchLeaderRequest, LeaderInfo> call =
                channel.newCall(LeaderServiceGrpc.getWatchLeaderMethod(), CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        refusals.add(status.getCode());
                    }
                },
                new Metadata());
        call.sendMessage(WatchLeaderRequest.getDefaultInstance());
        call.halfClose();
    }
}
