package io.evenkeel.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two more fake nodes stand in for the application's own servers, and answer with their names. */
class LeaderResolverTest {
    private FakeNode node;
    private FakeNode red;
    private FakeNode blue;
    private ManagedChannel channel;

    @BeforeEach
    void start() throws Exception {
        node = new FakeNode();
        red = new FakeNode();
        blue = new FakeNode();
        red.says("red", 0);
        blue.says("blue", 0);
        node.says("n1", 10, red.address());
    }

    @AfterEach
    void stop() throws Exception {
        if (channel != null) {
            channel.shutdownNow().awaitTermination(10, SECONDS);
        }
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("evenkeel-client")));
        node.close();
        red.close();
        blue.close();
    }

    @Test
    void channelFollowsTheLeaderThoughTheOldOneStillServes() throws Exception {
        try (FakeNode leaderless = new FakeNode()) {
            open("evenkeel:///" + leaderless.address() + "," + node.address());
            assertThat(callWhenReady()).isEqualTo("red");
            node.says("n2", 11, blue.address());
            await().until(() -> callWhenReady().equals("blue"));
        }
    }

    @Test
    void channelFollowsTheJobThatItNames() {
        node.saysOf("relay", "n2", 3, blue.address());
        open("evenkeel:///" + node.address() + "?idempotent=false&job=relay");
        assertThat(callWhenReady()).isEqualTo("blue");
    }

    @Test
    void callThatADeposedLeaderRefusesGoesToItsSuccessor() throws Exception {
        open("evenkeel:///" + node.address());
        for (int i = 0; i < 5; i++) {
            red.refusesOnce(Status.ABORTED);
        }
        FutureTask<String> call = new FutureTask<>(this::callWhenReady);
        new Thread(call).start();
        await().until(() -> red.reads() > 0);
        node.says("n2", 11, blue.address());
        assertThat(call.get()).isEqualTo("blue");
    }

    @Test
    void callThatMayHaveRunIsSentAgainOnlyIfIdempotent() throws Exception {
        open("evenkeel:///" + node.address());
        red.refusesOnce(Status.UNAVAILABLE);
        assertThatThrownBy(this::callWhenReady).hasMessageContaining("UNAVAILABLE");
        assertThat(red.reads()).isOne();
        channel.shutdownNow();

        open("evenkeel:///" + node.address() + "?idempotent=true");
        red.refusesOnce(Status.UNAVAILABLE);
        assertThat(callWhenReady()).isEqualTo("red");
    }

    @Test
    void roundRobinDoesNotKeepADeposedLeader() {
        channel = Grpc.newChannelBuilder("evenkeel:///" + node.address(), InsecureChannelCredentials.create())
                .defaultLoadBalancingPolicy("round_robin")
                .build();
        assertThat(callWhenReady()).isEqualTo("red");
        node.knowsNoLeader();
        await().untilAsserted(() -> assertThatThrownBy(this::call).hasMessage("UNAVAILABLE: evenkeel: no leader"));
    }

    @Test
    void aSingleEndpointMayFollowTwoSlashes() {
        open("evenkeel://" + node.address());
        assertThat(callWhenReady()).isEqualTo("red");
    }

    @Test
    void withNoLeaderCallsFailOrWaitAsTheyAsked() throws Exception {
        open("evenkeel:///" + node.address());
        assertThat(callWhenReady()).isEqualTo("red");
        node.knowsNoLeader();
        await().untilAsserted(() -> assertThatThrownBy(this::call).hasMessage("UNAVAILABLE: evenkeel: no leader"));

        FutureTask<String> waiting = new FutureTask<>(this::callWhenReady);
        new Thread(waiting).start();
        node.says("n2", 11, blue.address());
        assertThat(waiting.get()).isEqualTo("blue");
    }

    @Test
    void leaderWithoutAnApplicationIsNamed() {
        node.says("n1", 10);
        open("evenkeel:///" + node.address());
        assertThatThrownBy(this::call).hasMessageContaining("n1 leads but has no app-address");
    }

    @Test
    void missingCertificatesFailCallsWithTheCause() {
        open("evenkeel:///" + node.address() + "?tls-dir=no-such-directory");
        assertThatThrownBy(this::call).hasMessageContainingAll("UNAVAILABLE", "no-such-directory");
    }

    @Test
    void unknownOptionIsRefused() {
        assertThatThrownBy(() -> open("evenkeel:///" + node.address() + "?tls=on"))
                .hasMessageContaining("tls-dir=DIR");
    }

    private void open(String target) {
        channel = Grpc.newChannelBuilder(target, InsecureChannelCredentials.create())
                .build();
    }

    private String call() {
        return LeaderServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(20, SECONDS)
                .getLeader(GetLeaderRequest.getDefaultInstance())
                .getLeader();
    }

    private String callWhenReady() {
        return LeaderServiceGrpc.newBlockingStub(channel)
                .withWaitForReady()
                .withDeadlineAfter(20, SECONDS)
                .getLeader(GetLeaderRequest.getDefaultInstance())
                .getLeader();
    }
}
