package io.evenkeel.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeaderClientTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final LeaderWatcher recorder = new LeaderWatcher() {
        @Override
        public void onLeader(Optional<KnownLeader> leader) {
            heard.add(leader.map(known -> known.id() + "@" + known.token()).orElse("none"));
        }

        @Override
        public void onUnreachable(UnreachableException cause) {
            heard.add("unreachable");
        }
    };
    private FakeNode a;
    private FakeNode b;
    private LeaderClient client;

    @BeforeEach
    void start() throws Exception {
        a = new FakeNode();
        b = new FakeNode();
        a.says("n1", 10);
        b.says("n1", 10);
        client = LeaderClient.builder(a.address() + "," + b.address())
                .timeout(Duration.ofSeconds(30))
                .build();
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        a.close();
        b.close();
    }

    @Test
    void readsPastADeadEndpoint() throws Exception {
        a.stop();
        assertThat(client.leader()).map(KnownLeader::id).contains("n1");
    }

    @Test
    void readsPastAnEndpointThatFreezes() throws Exception {
        b.knowsNoLeader();
        assertThat(client.leader()).map(KnownLeader::id).contains("n1");
        a.freeze();
        b.says("n2", 11);
        assertThat(client.leader()).map(KnownLeader::id).contains("n2");
    }

    @Test
    void readsNoLeaderWithoutWaitingOutAFrozenEndpoint() throws Exception {
        a.freeze();
        b.knowsNoLeader();
        assertThat(client.leader()).isEmpty();
    }

    @Test
    void neverReadsAnOlderTokenThanItHasSeen() throws Exception {
        a.says("n2", 11);
        b.knowsNoLeader();
        assertThat(client.leader()).map(KnownLeader::token).contains(11L);
        a.stop();
        b.says("n1", 10);
        assertThat(client.leader()).isEmpty();
    }

    @Test
    void eachJobHasItsOwnLeaderAndItsOwnNewestToken() throws Exception {
        a.saysOf("relay", "n2", 4, "");
        assertThat(client.leader()).map(KnownLeader::token).contains(10L);
        assertThat(client.leader("default")).map(KnownLeader::id).contains("n1");
        assertThat(client.awaitLeader("relay", Duration.ofSeconds(30)).id()).isEqualTo("n2");

        client.watch("relay", recorder);
        await().until(() -> heard.contains("n2@4"));
        a.saysOf("relay", "n3", 5, "");
        await().until(() -> heard.contains("n3@5"));
        a.saysOf("relay", "n2", 4, "");
        assertThat(client.leader("relay")).isEmpty();
    }

    @Test
    void aReleaseThatIgnoresTheJobIsNotTakenToAnswerForIt() throws Exception {
        assertThat(client.leader()).isPresent();
        assertThatThrownBy(() -> client.leader("relay"))
                .isInstanceOf(UnreachableException.class)
                .hasMessageContaining(a.address() + ": its release has no named jobs");
    }

    @Test
    void malformedJobNameIsRefusedBeforeAnyoneIsAsked() {
        for (String name : List.of("", "a b", "-a", "a".repeat(64))) {
            assertThatThrownBy(() -> client.watch(name, recorder))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("cannot name a job");
        }
    }

    @Test
    void namesEveryEndpointWhenNoneAnswersAndRecoversAtOnce() throws Exception {
        a.stop();
        b.stop();
        assertThatThrownBy(client::leader)
                .isInstanceOf(UnreachableException.class)
                .hasMessageContainingAll(a.address() + ": connection refused", b.address());
        b.restart();
        assertThat(client.leader()).isPresent();
    }

    @Test
    void watchHearsEachChangeOnceFromOneEndpoint() {
        watchThroughA();
        a.says("n2", 11);
        awaitHeard("n1@10", "n2@11");
        assertThat(b.watchers()).isZero();
    }

    @Test
    void watchLeavesACutOffEndpointWithoutReportingNoLeader() {
        watchThroughA();
        a.knowsNoLeader();
        await().until(() -> a.watchers() == 0);
        b.says("n2", 11);
        awaitHeard("n1@10", "n2@11");
    }

    @Test
    void watchLeavesAFrozenEndpoint() {
        watchThroughA();
        a.freeze();
        b.says("n2", 11);
        awaitHeard("n1@10", "n2@11");
    }

    @Test
    void watchWaitsForALaggingEndpointToCatchUp() throws Exception {
        watchThroughA();
        a.says("n2", 11);
        awaitHeard("n1@10", "n2@11");
        a.stop();
        awaitHeard("n1@10", "n2@11", "none");
        b.says("n2", 11);
        awaitHeard("n1@10", "n2@11", "none", "n2@11");
    }

    @Test
    void watchOutlastsTheLossOfEveryEndpoint() throws Exception {
        watchThroughA();
        b.stop();
        a.stop();
        await().until(() -> heard.contains("unreachable"));
        a.says("n3", 12);
        a.restart();
        await().until(() -> heard.contains("n3@12"));
    }

    @Test
    void slowWatcherSkipsToTheLatestAndDelaysNoOther() throws Exception {
        b.stop();
        CompletableFuture<Void> released = new CompletableFuture<>();
        client.watch(leader -> {
            recorder.onLeader(leader);
            released.join();
        });
        awaitHeard("n1@10");
        a.says("n2", 11);
        a.says("n3", 12);
        // This watch shares the connection, so its answer arrives behind those.
        assertThat(client.awaitLeader(Duration.ofSeconds(10)).token()).isEqualTo(12);
        released.complete(null);
        awaitHeard("n1@10", "n3@12");
    }

    @Test
    void awaitLeaderTimesOutWhileThereIsNone() {
        a.knowsNoLeader();
        b.knowsNoLeader();
        assertThatThrownBy(() -> client.awaitLeader(Duration.ofMillis(200))).isInstanceOf(TimeoutException.class);
    }

    @Test
    void closeEndsWaitingReadersStreamsAndThreads() {
        a.knowsNoLeader();
        b.knowsNoLeader();
        FutureTask<KnownLeader> reader = new FutureTask<>(() -> client.awaitLeader(Duration.ofDays(1)));
        new Thread(reader).start();
        await().until(() -> a.watchers() + b.watchers() == 2);
        assertThat(clientThreads()).isNotEmpty();

        client.close();

        assertThatThrownBy(reader::get).hasRootCauseMessage("the client is closed");
        await().until(() -> a.watchers() + b.watchers() == 0 && clientThreads().isEmpty());
        assertThatThrownBy(client::leader).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void refusesABadEndpointList() {
        assertThatThrownBy(() -> LeaderClient.of(" ")).hasMessageContaining("HOST:PORT");
        assertThatThrownBy(() -> LeaderClient.of("localhost")).hasMessageContaining("has no port");
    }

    private void watchThroughA() {
        b.knowsNoLeader();
        client.watch(recorder);
        await().until(() -> heard.contains("n1@10") && b.watchers() == 0);
        heard.remove("none");
        b.says("n1", 10);
    }

    private void awaitHeard(String... news) {
        await().untilAsserted(() -> assertThat(heard).containsExactly(news));
    }

    private static List<String> clientThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("evenkeel-client"))
                .toList();
    }
}
