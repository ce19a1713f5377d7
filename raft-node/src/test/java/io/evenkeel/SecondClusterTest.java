package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.memberIds;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.storage.Recovery;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways to a second cluster beside the first, and what becomes of it. */
class SecondClusterTest {
    private final Turns turns = new Turns();

    @Test
    void aWipedFounderThatListsOnlyItselfRejoins() {
        try (TestCluster cluster = turns.startCluster(1)) {
            grow(cluster, "n2", "n3");
            String identity = status(cluster, "n2").getCluster();

            cluster.wipe("n1");
            cluster.restart("n1");

            assertThat(awaitClusterOf(cluster, "n1")).isEqualTo(identity);
            eventually().until(() -> memberIds(cluster, "n1").size() == 3);
        }
        turns.assertOneLeaderAtATime();
    }

    @Test
    void allTheFoundersOfAGrownClusterRejoinWhenWipedTogether() {
        try (TestCluster cluster = turns.startCluster(2)) {
            grow(cluster, "n3", "n4", "n5");
            String identity = status(cluster, "n3").getCluster();

            List<String> founders = List.of("n1", "n2");
            founders.forEach(cluster::wipe);
            founders.forEach(cluster::restart);

            founders.forEach(id -> assertThat(awaitClusterOf(cluster, id)).isEqualTo(identity));
        }
        turns.assertOneLeaderAtATime();
    }

    @Test
    void aClusterFoundedOutOfReachStopsForGoodAndTheOlderGrantsAboveIt() {
        try (TestCluster cluster = TestCluster.start(1)) {
            grow(cluster, "n2", "n3");
            cluster.wipe("n1");
            cluster.cutOff("n1");
            cluster.restart("n1");
            eventually().until(() -> cluster.node("n1").leadership().isPresent());
            Leadership second = cluster.node("n1").leadership().orElseThrow();

            cluster.heal();

            awaitProblem(cluster, "n1", "an older cluster");
            assertThat(second.isValid()).isFalse();
            eventually().until(() -> cluster.awaitLeader().token() > second.token());

            cluster.cutOff("n1");
            cluster.restart("n1");
            awaitProblem(cluster, "n1", "an older cluster");
        }
    }

    @Test
    void anOldMajorityThatAlreadyLeadsStopsOnceTheRecoveredNodeStarts() {
        try (TestCluster cluster = TestCluster.start(3)) {
            Leader first = cluster.awaitLeader();
            awaitCycles(cluster, "n1", 3);
            cluster.ids().forEach(cluster::kill);
            Recovery.run(cluster.dataDir("n1"), System.currentTimeMillis());
            List<String> old = List.of("n2", "n3");
            old.forEach(cluster::restart);
            Leader stale = cluster.awaitLeaderAfter(first);

            // The old members cannot ask, and only n2 can be told.
            old.forEach(id -> cluster.cut(id, "n1"));
            cluster.cut("n1", "n3");
            cluster.restart("n1");

            old.forEach(id -> awaitProblem(cluster, id, "recovered without " + id));
            assertThat(cluster.awaitLeaderAfter(stale).id()).isEqualTo("n1");
        }
    }

    @Test
    void aWipedFounderJoinsTheClusterThatWasRecoveredWithoutIt() {
        try (TestCluster cluster = turns.startCluster(1)) {
            grow(cluster, "n2");
            cluster.wipe("n1");
            cluster.kill("n2");
            Recovery.run(cluster.dataDir("n2"), System.currentTimeMillis());
            cluster.restart("n2");
            cluster.restart("n1");

            assertThat(awaitClusterOf(cluster, "n1")).isEqualTo(awaitClusterOf(cluster, "n2"));
        }
    }

    @Test
    void aFounderThatIsRemovedAfterARecoveryIsFreeToFoundAnother() {
        try (TestCluster cluster = TestCluster.start(1)) {
            grow(cluster, "n2");
            cluster.wipe("n1");
            cluster.kill("n2");
            Recovery.run(cluster.dataDir("n2"), System.currentTimeMillis());
            cluster.restart("n2");
            cluster.awaitLeader();

            RemoveMemberRequest n1 =
                    RemoveMemberRequest.newBuilder().setId("n1").build();
            Clusters.admin(cluster, "n2", stub -> stub.removeMember(n1));
            cluster.restart("n2");
            cluster.restart("n1");

            assertThat(awaitClusterOf(cluster, "n1")).isNotEqualTo(awaitClusterOf(cluster, "n2"));
        }
    }

    @Test
    void aFoundingRightAfterARecoveryHasLargerTokens() {
        try (TestCluster cluster = TestCluster.start(1)) {
            cluster.awaitLeader();
            cluster.kill("n1");
            Recovery.run(cluster.dataDir("n1"), System.currentTimeMillis());
            cluster.restart("n1");
            Leader recovered = cluster.awaitLeader();

            cluster.wipe("n1");
            cluster.restart("n1");

            assertThat(cluster.awaitLeader().token()).isGreaterThan(recovered.token());
        }
    }

    @Test
    void nodesWipedInTurnWithoutWaitingEndUpInOneCluster() {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "30s"))) {
            Leader first = cluster.awaitLeader();
            String raftLeader = status(cluster, first.id()).getRaftLeader();
            for (String id : Clusters.othersThan(cluster, raftLeader)) {
                cluster.wipe(id);
                cluster.restart(id);
                awaitProblem(cluster, id, "to admit it");
            }
            cluster.wipe(raftLeader);
            cluster.restart(raftLeader);

            assertThat(memberIds(cluster, cluster.awaitLeaderAfter(first).id())).hasSize(3);
        }
    }

    private static void grow(TestCluster cluster, String... joiners) {
        cluster.awaitLeader();
        for (String id : joiners) {
            cluster.restart(id);
            awaitClusterOf(cluster, id);
        }
        cluster.ids().forEach(id -> awaitCycles(cluster, id, 10));
    }

    private static String awaitClusterOf(TestCluster cluster, String id) {
        eventually().until(() -> cluster.node(id).problem().isEmpty());
        return status(cluster, id).getCluster();
    }

    private static void awaitProblem(TestCluster cluster, String id, String part) {
        eventually()
                .untilAsserted(
                        () -> assertThat(cluster.node(id).problem().orElse("")).contains(part));
    }
}
