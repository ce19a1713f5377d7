package io.evenkeel.internal.transport;

import static io.evenkeel.Clusters.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ServerCalls;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GrpcPortTest {
    private static final GrpcPort.Bounds BOUNDS = new GrpcPort.Bounds(2, 12, 100, 1_024);
    private static final MethodDescriptor<GetLeaderRequest, LeaderInfo> UNARY = LeaderServiceGrpc.getGetLeaderMethod();
    // gRPC holds back the headers of a unary call until its request is ready.
    private static final MethodDescriptor<GetLeaderRequest, LeaderInfo> HEADERS_FIRST = UNARY.toBuilder()
            .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
            .build();

    private final InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), FreePorts.next());
    private final AtomicInteger callsLetIn = new AtomicInteger();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void listen() {
        ServerCallHandler<GetLeaderRequest, LeaderInfo> answering =
                ServerCalls.asyncUnaryCall((request, answer) -> Replies.send(LeaderInfo.getDefaultInstance(), answer));
        ServerServiceDefinition service = ServerServiceDefinition.builder(LeaderServiceGrpc.SERVICE_NAME)
                .addMethod(UNARY, (call, headers) -> {
                    callsLetIn.incrementAndGet();
                    return answering.startCall(call, headers);
                })
                .build();
        EventLoopGroup loop = new Threads("test").eventLoop("io");
        opened.push(() -> loop.shutdownGracefully(0, 1, SECONDS).await());
        opened.push(GrpcPort.open(
                "a test", address, InsecureServerCredentials.create(), loop, BOUNDS, () -> {}, List.of(service)));
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void aConnectionPastTheLimitIsHungUpOnAndTheOthersAreStillServed() throws Exception {
        ManagedChannel served = channel();
        assertThat(ask(served)).isEqualTo(Status.Code.OK);
        assertThat(isGreeted(connect())).isTrue();

        assertThat(isGreeted(connect())).isFalse();
        assertThat(ask(served)).isEqualTo(Status.Code.OK);
    }

    @Test
    void aClosedConnectionMakesRoomForExactlyOneMore() throws IOException {
        Socket first = connect();
        assertThat(isGreeted(first)).isTrue();
        assertThat(isGreeted(connect())).isTrue();
        assertThat(isGreeted(connect())).isFalse();

        first.close();

        eventually().pollInSameThread().until(() -> isGreeted(connect()));
        assertThat(isGreeted(connect())).isFalse();
    }

    @Test
    void callsThatNeverSendTheirRequestFillThePortForEveryConnection() throws Exception {
        hold(channel(), BOUNDS.calls());

        assertThat(ask(channel())).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(callsLetIn).hasValue(BOUNDS.calls());
    }

    @Test
    void anAnsweredCallMakesRoomForExactlyOneMore() throws Exception {
        ManagedChannel channel = channel();
        List<OpenCall> calls = hold(channel, BOUNDS.calls());

        assertThat(calls.get(0).finish()).isEqualTo(Status.Code.OK);

        assertRoomForExactlyOne(channel);
    }

    @Test
    void aCancelledCallMakesRoomForExactlyOneMore() throws Exception {
        ManagedChannel channel = channel();
        List<OpenCall> calls = hold(channel, BOUNDS.calls());

        calls.get(0).cancel();

        assertRoomForExactlyOne(channel);
    }

    private void assertRoomForExactlyOne(ManagedChannel channel) throws Exception {
        eventually().until(() -> ask(channel) == Status.Code.OK);
        hold(channel, 1);
        assertThat(ask(channel)).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(ask(channel)).as("after a refusal, which frees nothing").isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(address.getAddress(), address.getPort());
        opened.push(socket);
        socket.setSoTimeout(60_000);
        return socket;
    }

    /** An HTTP/2 server speaks first, with its settings. */
    private static boolean isGreeted(Socket socket) throws IOException {
        return socket.getInputStream().read() >= 0;
    }

    private ManagedChannel channel() {
        ManagedChannel channel = NettyChannelBuilder.forAddress(address, InsecureChannelCredentials.create())
                .build();
        opened.push(channel::shutdownNow);
        return channel;
    }

    /** Returns once the port has let them all in. */
    private List<OpenCall> hold(ManagedChannel channel, int count) {
        int expected = callsLetIn.get() + count;
        List<OpenCall> calls =
                Stream.generate(() -> new OpenCall(channel)).limit(count).toList();
        eventually().until(() -> callsLetIn.get() == expected);
        return calls;
    }

    private static Status.Code ask(ManagedChannel channel) throws Exception {
        return new OpenCall(channel).finish();
    }

    /** A call that has sent its headers, and no request yet. */
    private static final class OpenCall {
        private final ClientCall<GetLeaderRequest, LeaderInfo> call;
        private final CompletableFuture<Status.Code> end = new CompletableFuture<>();

        OpenCall(ManagedChannel channel) {
            call = channel.newCall(HEADERS_FIRST, CallOptions.DEFAULT);
            call.start(
                    new ClientCall.Listener<>() {
                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            end.complete(status.getCode());
                        }
                    },
                    new Metadata());
            call.request(1);
        }

        Status.Code finish() throws Exception {
            call.sendMessage(GetLeaderRequest.getDefaultInstance());
            call.halfClose();
            return end.get(60, SECONDS);
        }

        void cancel() {
            call.cancel("the caller gave up", null);
        }
    }
}
