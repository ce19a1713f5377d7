package io.evenkeel.cli.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.LeadershipListener;
import io.evenkeel.cli.Invocation;
import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The client library against real nodes, which its own module cannot depend on. */
class LiveClientTest {
    private static final List<String> IDS = List.of("n1", "n2", "n3");

    private final List<Long> tokens = new CopyOnWriteArrayList<>();
    private final Map<String, FakeAdmin> applications = new HashMap<>();

    @BeforeEach
    void startApplications() throws IOException {
        for (String id : IDS) {
            applications.put(id, new FakeAdmin(id));
        }
    }

    @AfterEach
    void stopApplications() throws InterruptedException {
        for (FakeAdmin application : applications.values()) {
            application.close();
        }
    }

    @Test
    void watchAndChannelFollowAHandOverAPartitionAndACrash() throws Exception {

        try (TestCluster cluster = TestCluster.start(
                        3,
                        (id, node) ->
                                node.set("app-address", applications.get(id).address()));
                LeaderClient client = LeaderClient.of(cluster.endpoints())) {
            ManagedChannel channel = Grpc.newChannelBuilder(
                            "evenkeel:///" + cluster.endpoints(), InsecureChannelCredentials.create())
                    .build();
            try {
                client.watch(leader -> leader.map(KnownLeader::token).ifPresent(tokens::add));
                Leader leader = followed(cluster.awaitLeader(), client, channel);

                cluster.node(leader.id()).leadership().orElseThrow().resign();
                leader = followed(cluster.awaitLeaderAfter(leader), client, channel);

                cluster.cutOff(leader.id());
                leader = followed(cluster.awaitLeaderAfter(leader), client, channel);

                cluster.heal();
                cluster.kill(cluster.awaitLeader().id());
                followed(cluster.awaitLeaderAfter(leader), client, channel);
                assertThat(tokens).isSorted();
            } finally {
                channel.shutdownNow().awaitTermination(10, SECONDS);
            }
        }
    }

    @Test
    void noCallFailsThroughFiveHandOversOfANamedJob() throws Exception {

        try (TestCluster cluster = TestCluster.start(
                3,
                (id, node) -> node.set("app-address", applications.get(id).address())
                        .set("failover-timeout", "2s")
                        .listener("relay", new LeadershipListener() {}))) {
            applications.forEach((id, server) ->
                    server.leads = () -> cluster.node(id).leadership("relay").isPresent());
            cluster.awaitLeader("relay");
            ManagedChannel channel = Grpc.newChannelBuilder(
                            "evenkeel:///" + cluster.endpoints() + "?job=relay", InsecureChannelCredentials.create())
                    .defaultLoadBalancingPolicy("round_robin")
                    .build();
            try {
                for (int move = 0; move < 5; move++) {
                    Invocation transfer =
                            Invocation.start("transfer", "--job", "relay", "--endpoints", cluster.endpoints());
                    CompletableFuture<Integer> code = CompletableFuture.supplyAsync(transfer::code);
                    String answeredBy = "";
                    while (!code.isDone()
                            || !answeredBy.equals(cluster.awaitLeader("relay").id())) {
                        answeredBy = AdminServiceGrpc.newBlockingStub(channel)
                                .withWaitForReady()
                                .withDeadlineAfter(30, SECONDS)
                                .getStatus(GetStatusRequest.getDefaultInstance())
                                .getNode();
                    }
                    assertThat(code.get()).as(transfer.err()).isZero();
                }
            } finally {
                channel.shutdownNow().awaitTermination(10, SECONDS);
            }
        }
    }

    private Leader followed(Leader leader, LeaderClient client, ManagedChannel channel) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreException(StatusRuntimeException.class)
                .untilAsserted(() -> {
                    assertThat(tokens).contains(leader.token());
                    assertThat(client.leader()).map(KnownLeader::id).contains(leader.id());
                    assertThat(AdminServiceGrpc.newBlockingStub(channel)
                                    .getStatus(GetStatusRequest.getDefaultInstance())
                                    .getNode())
                            .isEqualTo(leader.id());
                });
        return leader;
    }
}
