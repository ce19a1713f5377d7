package io.evenkeel.internal.membership;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.Evenkeel;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.transport.FirstRelease;
import io.evenkeel.internal.transport.FreePorts;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.Proposal;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An empty n1 beside a stand-in for n2, which leads a cluster of the first release. */
class FirstReleaseTest {
    private final String own = "127.0.0.1:" + FreePorts.next();
    private final String other = "127.0.0.1:" + FreePorts.next();
    private final String cluster = UUID.randomUUID().toString();

    @TempDir
    Path directory;

    private Server old;

    @BeforeEach
    void answerAsTheFirstReleaseDoes() throws IOException {
        Peer n2 = Peer.newBuilder()
                .setId("n2")
                .setIncarnation("b")
                .setAddress(other)
                .build();
        old = NettyServerBuilder.forAddress(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(),
                        Address.parse(other).raft().port()))
                .addService(new PeerServiceGrpc.PeerServiceImplBase() {
                    @Override
                    public void hello(HelloRequest request, StreamObserver<HelloReply> answer) {
                        answer.onNext(HelloReply.newBuilder()
                                .setPeer(n2)
                                .setCluster(cluster)
                                .setRaftLeader(n2)
                                .addMembers(n2)
                                .build());
                        answer.onCompleted();
                    }
                })
                .build()
                .start();
    }

    @AfterEach
    void stop() throws InterruptedException {
        old.shutdownNow().awaitTermination();
    }

    @Test
    void itDoesNotJoinAndSaysWhatToDo() {
        try (Evenkeel node = start("n1=" + own + ",n2=" + other)) {
            awaitAdvice(node);

            assertThat(directory.resolve("raft")).doesNotExist();
        }
    }

    @Test
    void listedAloneItRefusesTheCallsAndFoundsNoSecondCluster() {
        Metadata headers = new Metadata();
        Map.of("from", "n2~b", "from-address", other, "to", "n1~a", "cluster", cluster)
                .forEach((name, value) ->
                        headers.put(Metadata.Key.of("evenkeel-" + name, Metadata.ASCII_STRING_MARSHALLER), value));
        ManagedChannel channel = Grpc.newChannelBuilder(
                        Address.parse(own).raft().toString(), InsecureChannelCredentials.create())
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .build();
        try (Evenkeel node = start("n1=" + own)) {
            assertThatThrownBy(() -> PeerServiceGrpc.newBlockingStub(channel).propose(Proposal.getDefaultInstance()))
                    .hasMessageContaining(FirstRelease.ADVICE);
            assumeTrue(Files.notExists(directory.resolve("raft")), "the call came while it still listened");

            awaitAdvice(node);

            assertThat(directory.resolve("raft")).doesNotExist();
        } finally {
            channel.shutdownNow();
        }
    }

    private Evenkeel start(String members) {
        return Evenkeel.builder().id("n1").members(members).dataDir(directory).start();
    }

    private static void awaitAdvice(Evenkeel node) {
        eventually().untilAsserted(() -> assertThat(node.problem().orElse("")).contains("n2 at", FirstRelease.ADVICE));
    }
}
