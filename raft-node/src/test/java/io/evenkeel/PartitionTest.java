package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.connect;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.runtime.Node;
import io.evenkeel.internal.runtime.NodeBuilder;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PartitionTest {
    @RegisterExtension
    final Turns turns = new Turns();

    @Test
    void aFounderThatNeverHeardFromTheFirstLeaderHelpsToReplaceIt(@TempDir Path n3Directory) {
        // The others are slow to stand, so that n1 is the Raft leader and n3's log stays empty.
        Map<String, String> leases = Map.of("n1", "1s", "n2", "16s", "n3", "5m");
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> {
            node.listener(turns.of(id)).set("failover-timeout", leases.get(id));
            if (id.equals("n3")) {
                // Founding needs n1's calls, so they are refused only once n3 has made Raft's files.
                node.dataDir(n3Directory);
                ((NodeBuilder) node)
                        .reachableFrom(caller -> !caller.equals("n1") || !Files.exists(n3Directory.resolve("raft")));
            }
        })) {
            eventually().until(() -> cluster.node("n2").leader().isPresent());
            assertThat(((Node) cluster.node("n2")).status().getRaftLeader()).isEqualTo("n1");
            assertThat(((Node) cluster.node("n3")).status().getRaftLeader()).isEmpty();
            Leader first = cluster.node("n2").leader().orElseThrow();
            cluster.kill("n1");
            eventually()
                    .until(() -> cluster.node("n3")
                            .leader()
                            .filter(next -> !next.id().equals("n1"))
                            .isPresent());
            assertThat(cluster.node("n3").leader().orElseThrow().token()).isGreaterThanOrEqualTo(first.token());
        }
    }

    @Test
    void aRaftLeaderThatIsCutOffGivesThatRoleUp() {
        try (TestCluster cluster =
                TestCluster.start(3, (id, node) -> node.listener(turns.of(id)).set("policy.cycle", "100ms"))) {
            String id = cluster.awaitLeader().id();
            Node node = (Node) cluster.node(id);
            eventually().until(() -> node.status().getRaftLeader().equals(id));
            cluster.cutOff(id);
            eventually().until(() -> node.status().getRaftLeader().isEmpty());
        }
    }

    @Test
    void aWatcherOfANodeThatIsCutOffHearsThatNoLeaderIsKnown() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader first = cluster.awaitLeader();
            ManagedChannel channel = connect(cluster, first.id());
            try {
                Iterator<LeaderInfo> changes = LeaderServiceGrpc.newBlockingStub(channel)
                        .withDeadlineAfter(60, TimeUnit.SECONDS)
                        .watchLeader(WatchLeaderRequest.getDefaultInstance());
                Supplier<ServingStatus> health = () -> HealthGrpc.newBlockingStub(channel)
                        .check(HealthCheckRequest.getDefaultInstance())
                        .getStatus();
                assertThat(changes.next().getLeader()).isEqualTo(first.id());
                assertThat(health.get()).isEqualTo(ServingStatus.SERVING);

                cluster.cutOff(first.id());
                assertThat(changes.next().hasLeader()).isFalse();
                Leader second = cluster.awaitLeaderAfter(first);
                eventually().until(() -> health.get() == ServingStatus.NOT_SERVING);
                assertThat(status(cluster, first.id()).getReason()).isEqualTo("no_majority");

                cluster.heal();
                LeaderInfo healed = changes.next();
                while (!healed.hasLeader()) {
                    healed = changes.next();
                }
                assertThat(healed.getToken()).isEqualTo(second.token());
            } finally {
                channel.shutdownNow();
            }
        }
    }

    @Test
    void aLeaderThatReachesOnlyAMinorityIsReplacedFromTheMajority() {
        try (TestCluster cluster = turns.startCluster(5)) {
            Leader first = cluster.awaitLeader();
            List<String> others = othersThan(cluster, first.id());
            List<String> majority = others.subList(1, 4);
            for (String far : majority) {
                for (String near : List.of(first.id(), others.get(0))) {
                    cluster.cut(near, far);
                    cluster.cut(far, near);
                }
            }
            assertThat(cluster.awaitLeaderAfter(first).id()).isIn(majority);
        }
    }

    @Test
    void aFollowerCutOffFromTheLeaderAloneDoesNotUnseatIt() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            eventually()
                    .until(() -> status(cluster, leader.id()).getRaftLeader().equals(leader.id()));
            String follower = othersThan(cluster, leader.id()).get(0);
            cluster.cut(leader.id(), follower);
            cluster.cut(follower, leader.id());

            awaitCycles(cluster, leader.id(), 30);
            cluster.heal();

            assertThat(cluster.awaitLeader()).isEqualTo(leader);
        }
    }

    @Test
    void aLeaderThatCanBeCalledButCannotCallIsReplaced() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader first = cluster.awaitLeader();
            othersThan(cluster, first.id()).forEach(other -> cluster.cut(first.id(), other));
            assertThat(cluster.awaitLeaderAfter(first).id()).isNotEqualTo(first.id());
        }
    }
}
