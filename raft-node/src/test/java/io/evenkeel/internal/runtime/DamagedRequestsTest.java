package io.evenkeel.internal.runtime;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.connect;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.evenkeel.Clusters;
import io.evenkeel.Leader;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.Withdraw;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Seeded damage to well-formed requests, on both gRPC ports of a real node. */
class DamagedRequestsTest {
    private static final long SEED = 20;
    private static final int ROUNDS = 60;

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] value) {
            return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                return stream.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    private final SplittableRandom random = new SplittableRandom(SEED);
    private int refusals;

    @Test
    void aDamagedRequestIsAnsweredOrClearlyRefusedAndTheLeaderStays() {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "4s"))) {
            Leader leader = cluster.awaitLeader();
            String follower = Clusters.othersThan(cluster, leader.id()).get(0);
            ManagedChannel api = connect(cluster, leader.id());
            Channel raft = partsOf(cluster, follower).network.links().to(partsOf(cluster, leader.id()).self);
            try {
                damage(
                        api,
                        "evenkeel.v1.LeaderService/GetLeader",
                        WatchLeaderRequest.newBuilder().setRepeatMillis(500).build());
                damage(
                        api,
                        "evenkeel.v1.AdminService/GetHistory",
                        GetHistoryRequest.newBuilder().setLimit(300).build());
                damage(
                        api,
                        "evenkeel.v1.AdminService/SetMode",
                        SetModeRequest.newBuilder().setMode("automatic").build());
                damage(
                        api,
                        "evenkeel.v1.AdminService/SetSettings",
                        SetSettingsRequest.newBuilder()
                                .putSettings("policy.nothing", "12")
                                .build());
                damage(
                        api,
                        "evenkeel.v1.AdminService/RemoveMember",
                        RemoveMemberRequest.newBuilder().setId("nobody").build());
                Proposal renewal = Proposal.newBuilder()
                        .addCommands(Command.newBuilder()
                                .setRenew(Renew.newBuilder()
                                        .setNode(follower)
                                        .setSession(7)
                                        .setProcess(7)
                                        .setSerial(7)))
                        .build();
                damage(raft, "evenkeel.internal.PeerService/Propose", renewal);
                damage(
                        raft,
                        "evenkeel.internal.PeerService/Exchange",
                        PeerRequest.newBuilder()
                                .setWithdraw(Withdraw.newBuilder()
                                        .setSession(1)
                                        .setStamp(7)
                                        .setLengthMillis(1_000))
                                .build());
                for (String method : List.of("RequestVote", "AppendEntries", "InstallSnapshot", "StartElection")) {
                    damage(raft, "evenkeel.internal.Raft/" + method, renewal);
                }
                assertThat(servicesListedBy(api))
                        .contains("evenkeel.v1.LeaderService", "evenkeel.v1.AdminService", "grpc.health.v1.Health");
            } finally {
                api.shutdownNow();
            }
            assertThat(refusals).isGreaterThan(6 * ROUNDS);
            awaitCycles(cluster, follower, 5);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);
        }
    }

    private void damage(Channel channel, String name, Message wellFormed) {
        MethodDescriptor<byte[], byte[]> method = MethodDescriptor.newBuilder(BYTES, BYTES)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(name)
                .build();
        for (int round = 0; round < ROUNDS; round++) {
            byte[] bytes =
                    Arrays.copyOf(wellFormed.toByteArray(), 1 + random.nextInt(wellFormed.getSerializedSize() + 2));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                ClientCalls.blockingUnaryCall(
                        channel, method, CallOptions.DEFAULT.withDeadlineAfter(30, TimeUnit.SECONDS), bytes);
            } catch (StatusRuntimeException e) {
                refusals++;
                assertThat(e.getMessage())
                        .as("seed %d, %s, %s", SEED, name, HexFormat.of().formatHex(bytes))
                        .matches("(?s)(INVALID_ARGUMENT|NOT_FOUND|PERMISSION_DENIED): .+");
            }
        }
    }

    private static List<String> servicesListedBy(Channel channel) {
        ServerReflectionResponse listing = Replies.<ServerReflectionResponse>of(
                        answer -> ServerReflectionGrpc.newStub(channel)
                                .serverReflectionInfo(answer)
                                .onNext(ServerReflectionRequest.newBuilder()
                                        .setListServices("")
                                        .build()))
                .join();
        return listing.getListServicesResponse().getServiceList().stream()
                .map(ServiceResponse::getName)
                .toList();
    }

    private static NodeParts partsOf(TestCluster cluster, String id) {
        return ((Node) cluster.node(id)).parts;
    }
}
