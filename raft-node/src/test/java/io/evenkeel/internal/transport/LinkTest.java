package io.evenkeel.internal.transport;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.RemovalCheck;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LinkTest {
    private static final Duration PATIENCE = Duration.ofMillis(20);

    private final Server peer = NettyServerBuilder.forAddress(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new PeerServiceGrpc.PeerServiceImplBase() {
                @Override
                public void hello(HelloRequest request, StreamObserver<HelloReply> answer) {
                    // Never answered, as by a peer that has gone silent.
                }

                @Override
                public void checkRemoval(RemovalCheck request, StreamObserver<Done> answer) {
                    Replies.send(Done.getDefaultInstance(), answer);
                }
            })
            .build();
    private Link link;

    @BeforeEach
    void connect() throws IOException {
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        peer.start().getListenSockets().get(0))
                .usePlaintext()
                .directExecutor()
                .build();
        link = new Link(channel);
        eventually().until(() -> channel.getState(false) == ConnectivityState.READY);
    }

    @AfterEach
    void close() {
        link.close();
        peer.shutdownNow();
    }

    @Test
    void aLinkWhosePeerHasLeftIsBrokenBeforeAnyCallFails() {
        assertThat(link.isBroken(Long.MAX_VALUE)).isFalse();
        peer.shutdown();
        eventually().until(() -> link.isBroken(Long.MAX_VALUE));
    }

    @Test
    void aMissedDeadlineBreaksALinkUntilThereIsAnAnswer() {
        var stub = PeerServiceGrpc.newBlockingStub(link);
        assertThatThrownBy(() -> stub.withDeadlineAfter(PATIENCE).hello(HelloRequest.getDefaultInstance()))
                .hasMessageStartingWith("DEADLINE_EXCEEDED");
        eventually().until(() -> link.isBroken(PATIENCE.toNanos()));
        assertThat(stub.checkRemoval(RemovalCheck.getDefaultInstance())).isNotNull();
        assertThat(link.isBroken(0)).isFalse();
    }

    @Test
    void aCancelledCallBreaksALinkOnlyIfItsCallerTimedOut() throws Exception {
        cancel(null);
        assertThat(link.isBroken(0)).isFalse();
        cancel(new TimeoutException());
        eventually().until(() -> link.isBroken(0));
    }

    private void cancel(Throwable cause) throws Exception {
        var call = link.newCall(PeerServiceGrpc.getHelloMethod(), CallOptions.DEFAULT);
        var reply = ClientCalls.futureUnaryCall(call, HelloRequest.getDefaultInstance());
        call.cancel("given up", cause);
        assertThatThrownBy(reply::get).hasMessageContaining("CANCELLED");
    }
}
