package io.evenkeel.chaos.cluster;

import io.evenkeel.chaos.net.Network;
import io.evenkeel.client.internal.Address;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.DrainMemberRequest;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.RestoreMemberRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** An operator, whom no partition keeps from a node. Each call blocks, and fails with a gRPC status. */
public record Admin(Network network, String via, Duration patience) {
    public ClusterStatus status() {
        return call(stub -> stub.getStatus(GetStatusRequest.getDefaultInstance()));
    }

    /** What the history says of the move that gave that token. */
    public String explanationOf(long token) {
        return call(stub -> stub.getHistory(GetHistoryRequest.getDefaultInstance())).getRecordsList().stream()
                .filter(record -> record.getToken() == token)
                .map(HistoryRecord::getExplanation)
                .findFirst()
                .orElse("");
    }

    public HistoryRecord transfer(String to) {
        return call(stub -> stub.transfer(TransferRequest.newBuilder().setTo(to).build()));
    }

    public ClusterStatus remove(String id) {
        return call(stub ->
                stub.removeMember(RemoveMemberRequest.newBuilder().setId(id).build()));
    }

    public DrainResult drain(String id) {
        return call(stub ->
                stub.drainMember(DrainMemberRequest.newBuilder().setId(id).build()));
    }

    public ClusterStatus restore(String id) {
        return call(stub ->
                stub.restoreMember(RestoreMemberRequest.newBuilder().setId(id).build()));
    }

    public <T> T call(Function<AdminServiceBlockingStub, T> request) {
        Address address = network.real(via);
        ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                        address.host(), address.port(), InsecureChannelCredentials.create())
                .proxyDetector(target -> null)
                .build();
        try {
            return request.apply(AdminServiceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(patience.toNanos(), TimeUnit.NANOSECONDS));
        } finally {
            channel.shutdownNow();
        }
    }
}
