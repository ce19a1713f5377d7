package io.evenkeel.client.internal.tls;

import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** A gRPC server on loopback that answers every call with who it takes the caller to be. */
final class EchoServer implements AutoCloseable, ServerInterceptor {
    private final Server server;
    private final TlsFiles files;

    EchoServer(TlsFiles files) throws IOException {
        this.files = files;
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), files.serverCredentials())
                .addService(new LeaderServiceGrpc.LeaderServiceImplBase() {})
                .intercept(this)
                .build()
                .start();
    }

    int port() {
        return server.getPort();
    }

    /** Over a new connection, once the server has read its files again: the caller as the server saw it, or "refused" and the cause. */
    String call(ChannelCredentials credentials) {
        files.reload();
        ManagedChannel channel = Grpc.newChannelBuilderForAddress("127.0.0.1", port(), credentials)
                .build();
        try {
            return LeaderServiceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(30, TimeUnit.SECONDS)
                    .getLeader(GetLeaderRequest.getDefaultInstance())
                    .toString();
        } catch (StatusRuntimeException e) {
            Status status = e.getStatus();
            return switch (status.getCode()) {
                case ABORTED -> status.getDescription();
                case UNAVAILABLE -> "refused: " + status.getCause();
                default -> throw e;
            };
        } finally {
            channel.shutdownNow();
        }
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Identity caller = Identity.of(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                .orElseThrow();
        call.close(Status.ABORTED.withDescription(caller.toString()), new Metadata());
        return new ServerCall.Listener<>() {};
    }

    @Override
    public void close() {
        server.shutdownNow();
    }
}
