package io.evenkeel.benchmarks.app;

import io.evenkeel.cli.terminal.Logging;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.GrpcPort;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Answers {@code GetLeader} with nothing, from a server built like a node's. Its argument is the port. */
public final class EmptyServer extends LeaderServiceGrpc.LeaderServiceImplBase {
    public static void main(String[] arguments) throws Exception {
        Logging.configure(false);
        GrpcPort.open(
                "gRPC",
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])),
                InsecureServerCredentials.create(),
                new Threads("empty").eventLoop("api-io"),
                new GrpcPort.Bounds(2_048, 12_288, 1_024, 16 * 1024),
                () -> {},
                List.of(new EmptyServer().bindService()));
        Order.obeyAll(order -> {});
    }

    @Override
    public void getLeader(GetLeaderRequest request, StreamObserver<LeaderInfo> answer) {
        answer.onNext(LeaderInfo.getDefaultInstance());
        answer.onCompleted();
    }
}
