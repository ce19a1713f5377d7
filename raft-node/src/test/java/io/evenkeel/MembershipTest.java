package io.evenkeel;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.memberIds;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.startOf;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.internal.transport.FreePorts;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
    @RegisterExtension
    final Turns turns = new Turns();

    private static ClusterStatus remove(TestCluster cluster, String through, String id) {
        return admin(
                cluster,
                through,
                stub -> stub.removeMember(
                        RemoveMemberRequest.newBuilder().setId(id).build()));
    }

    private void awaitFailure(String id, String cause) {
        eventually()
                .until(() -> turns.events.stream()
                        .anyMatch(event -> event.startsWith(id + " failed") && event.contains(cause)));
    }

    @Test
    void aClusterGrowsFromOneNodeAsNodesStartAndKeepsItsLeader() {
        try (TestCluster cluster = turns.startCluster(1)) {
            Leader leader = cluster.awaitLeader();
            List.of("n2", "n3", "n4").forEach(cluster::restart);
            eventually().until(() -> memberIds(cluster, "n4").equals(List.of("n1", "n2", "n3", "n4")));
            assertThat(cluster.awaitLeader()).isEqualTo(leader);

            cluster.stop("n1");
            assertThat(cluster.awaitLeaderAfter(leader).id()).isNotEqualTo("n1");
        }
    }

    @Test
    void aWipedNodeRejoinsAsItsOwnReplacementAndThenCounts() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            String wiped = othersThan(cluster, leader.id()).get(0);
            cluster.wipe(wiped);
            cluster.restart(wiped);
            eventually().until(() -> cluster.node(wiped).problem().isEmpty());

            cluster.kill(leader.id());

            assertThat(memberIds(cluster, cluster.awaitLeaderAfter(leader).id()))
                    .containsExactly("n1", "n2", "n3");
        }
    }

    @Test
    void aWipedNodeAtItsPredecessorsAddressNeverCountsTowardACommit() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            List<String> others = othersThan(cluster, leader.id());
            cluster.kill(others.get(0));
            cluster.wipe(others.get(1));
            cluster.restart(others.get(1));

            eventually()
                    .until(() ->
                            cluster.node(others.get(1)).problem().orElse("").contains("majority"));
            eventually().until(() -> cluster.node(leader.id()).problem().isPresent());
            long cycle = status(cluster, leader.id()).getCycle();
            eventually()
                    .during(Duration.ofSeconds(2))
                    .until(() -> status(cluster, leader.id()).getCycle() == cycle);
            assertThat(cluster.node(leader.id()).leadership()).isEmpty();

            cluster.restart(others.get(0));
            assertThat(cluster.awaitLeaderAfter(leader).token()).isEqualTo(leader.token() + 1);
        }
    }

    @Test
    void aRemovedLeaderHandsOverFirstAndIsToldToStopEachTimeItStarts() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            List<String> others = othersThan(cluster, leader.id());
            awaitCycles(cluster, leader.id(), 2);

            assertThat(remove(cluster, others.get(0), leader.id()).getMembersList())
                    .extracting(MemberStatus::getId)
                    .isEqualTo(others);
            awaitFailure(leader.id(), "was removed");
            assertThat(startOf(cluster, cluster.awaitLeaderAfter(leader)))
                    .returns("removed", HistoryRecord::getReason)
                    .returns("completed", HistoryRecord::getOutcome);

            turns.events.clear();
            cluster.restart(leader.id());
            awaitFailure(leader.id(), "was removed");
            assertThat(cluster.node(leader.id()).problem()).get().asString().contains("was removed");
        }
    }

    @Test
    void aMemberThatRemovesItselfCountsTheFailuresThatTheRestSurvive() {
        try (TestCluster cluster = turns.startCluster(3)) {
            String follower = othersThan(cluster, cluster.awaitLeader().id()).get(0);
            awaitCycles(cluster, follower, 2);

            assertThat(remove(cluster, follower, follower))
                    .returns(2, ClusterStatus::getMembersCount)
                    .returns(0, ClusterStatus::getFailuresTolerated);
        }
    }

    @Test
    void aRemovalThatWouldLoseTheMajorityIsRefusedAndMovesNothing() {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            String dead = othersThan(cluster, leader.id()).get(0);
            cluster.kill(dead);
            awaitCycles(cluster, leader.id(), 10);

            assertThatThrownBy(() -> remove(cluster, leader.id(), leader.id()))
                    .hasMessageStartingWith("FAILED_PRECONDITION")
                    .hasMessageContaining("bring back or remove " + dead);
            assertThatThrownBy(() -> remove(cluster, leader.id(), "n9")).hasMessageStartingWith("NOT_FOUND");
            assertThat(remove(cluster, leader.id(), dead).getMembersCount()).isEqualTo(2);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);
        }
    }

    @Test
    void everyNodeInTurnComesBackAtANewAddress() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            for (String id : cluster.ids()) {
                cluster.move(id);
                eventually().until(() -> cluster.node(id).problem().isEmpty());
            }
            cluster.awaitLeader();
            eventually()
                    .untilAsserted(() -> assertThat(status(cluster, "n1").getMembersList())
                            .extracting(MemberStatus::getAddress)
                            .containsExactly(cluster.endpoints().split(",")));
        }
    }

    @Test
    void aSecondNodeWithTheIdOfARunningOneWaitsUntilThatStops(@TempDir Path directory) {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();

            try (Evenkeel twin = Evenkeel.builder()
                    .id("n2")
                    .members("n1=" + cluster.endpoint("n1") + ",n2=127.0.0.1:" + FreePorts.next())
                    .dataDir(directory)
                    .start()) {
                eventually().until(() -> twin.problem().orElse("").contains("another running node has the id n2"));
                awaitCycles(cluster, "n1", 30);
                assertThat(cluster.awaitLeader()).isEqualTo(leader);

                cluster.stop("n2");
                eventually().until(() -> twin.problem().isEmpty());
            }
        }
    }

    @Test
    void aNodeOfAnotherClusterAtAMembersAddressIsNeitherCountedNorDisturbed(@TempDir Path directory) {
        try (TestCluster cluster = turns.startCluster(3)) {
            Leader leader = cluster.awaitLeader();
            List<String> others = othersThan(cluster, leader.id());
            cluster.kill(others.get(0));
            try (Evenkeel stranger = Evenkeel.builder()
                    .id(others.get(0))
                    .members(others.get(0) + "=" + cluster.endpoint(others.get(0)))
                    .dataDir(directory)
                    .start()) {
                eventually().until(() -> stranger.leadership().isPresent());
                long token = stranger.leadership().orElseThrow().token();

                cluster.kill(others.get(1));

                eventually().until(() -> cluster.node(leader.id()).leadership().isEmpty());
                assertThat(stranger.leadership().map(Leadership::token)).contains(token);
            }
        }
    }
}
