package io.evenkeel;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.memberIds;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.transport.FreePorts;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Members that come and go with no operator, on real nodes. */
class ReplacementTest {
    @RegisterExtension
    final Turns turns = new Turns();

    private static void join(TestCluster cluster, String id) {
        cluster.restart(id);
        eventually().until(() -> cluster.node(id).problem().isEmpty());
    }

    private static void awaitMembers(TestCluster cluster, String seenBy, String... ids) {
        eventually().untilAsserted(() -> assertThat(memberIds(cluster, seenBy)).containsExactly(ids));
    }

    @Test
    void startingANewMemberAndStoppingAnOldOneThreeTimesLeavesThree() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            for (int i = 1; i <= 3; i++) {
                join(cluster, "n" + (i + 3));
                cluster.stop("n" + i);
                cluster.awaitLeader();
            }
            awaitMembers(cluster, "n6", "n4", "n5", "n6");
        }
    }

    @Test
    void aMemberThatWasDownWhileTwoJoinedComesBackAfterTheOtherFoundersHaveStopped() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            cluster.stop("n3");
            join(cluster, "n4");
            join(cluster, "n5");
            cluster.stop("n1");
            cluster.stop("n2");

            join(cluster, "n3");
            cluster.awaitLeader();
            awaitMembers(cluster, "n3", "n3", "n4", "n5");
        }
    }

    @Test
    void aLeaderThatLeavesHandsOverAndIsGoneUnlessTheClusterIsAtItsFloor() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            join(cluster, "n4");
            Leader first = cluster.awaitLeader();
            cluster.node(first.id()).leave();
            cluster.stop(first.id());
            Leader second = cluster.awaitLeaderAfter(first);
            awaitMembers(cluster, second.id(), cluster.ids().toArray(String[]::new));
            assertThat(Clusters.startOf(cluster, second).getOutcome()).isEqualTo("completed");
            eventually().until(() -> status(cluster, second.id()).getFailuresTolerated() == 1);

            List<String> followers = othersThan(cluster, second.id());
            cluster.node(followers.get(0)).leave();
            eventually()
                    .untilAsserted(
                            () -> assertThat(status(cluster, followers.get(1)).getMembersList())
                                    .extracting(MemberStatus::getAbsence)
                                    .containsExactlyInAnyOrder("", "", "leaving"));
            assertThat(status(cluster, followers.get(1)).getFailuresTolerated()).isZero();

            join(cluster, first.id());
            assertThat(memberIds(cluster, first.id())).hasSize(3).doesNotContain(followers.get(0));
        }
    }

    @Test
    void aNodeThatWasDroppedWhileCutOffJoinsAgainAndCanLeadButNotOnceItIsRemoved() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            join(cluster, "n4");
            cluster.cutOff("n4");
            awaitMembers(cluster, "n1", "n1", "n2", "n3");
            eventually()
                    .untilAsserted(() -> assertThat(cluster.node("n4").problem().orElse(""))
                            .contains("waiting for a majority", "n2 at " + cluster.endpoint("n2")));

            cluster.heal();
            eventually().until(() -> cluster.node("n4").problem().isEmpty());
            TransferRequest toN4 = TransferRequest.newBuilder().setTo("n4").build();
            eventually().ignoreExceptions().until(() -> {
                admin(cluster, "n4", stub -> stub.transfer(toN4));
                return cluster.awaitLeader().id().equals("n4");
            });

            cluster.cutOff("n4");
            awaitMembers(cluster, "n1", "n1", "n2", "n3");
            RemoveMemberRequest n4 =
                    RemoveMemberRequest.newBuilder().setId("n4").build();
            admin(cluster, "n1", stub -> stub.removeMember(n4));
            cluster.heal();
            eventually().until(() -> cluster.node("n4").problem().orElse("").contains("was removed"));
        }
    }

    @Test
    void oneNodeOfAStoppedClusterSaysWhomItWaitsForAndWhatItFindsThere() {
        try (TestCluster cluster = turns.startCluster(3)) {
            cluster.awaitLeader();
            cluster.ids().forEach(cluster::kill);
            cluster.wipe("n2");
            List.of("n1", "n2").forEach(cluster::restart);

            eventually()
                    .untilAsserted(() -> assertThat(status(cluster, "n1").getExplanation())
                            .contains(
                                    "n2 at " + cluster.endpoint("n2") + ": it has started empty",
                                    "n3 at " + cluster.endpoint("n3") + ": nothing listens"));
        }
    }

    /** The name gives only the first node's address, so the others hear of each other from that one. */
    @Test
    void discoveredNodesFoundAClusterAndLeaveItWhenTheyClose(@TempDir Path directory) {
        int first = FreePorts.next();
        List<Evenkeel> nodes = new ArrayList<>();
        try {
            for (int port : List.of(first, FreePorts.next(), FreePorts.next(), FreePorts.next())) {
                nodes.add(Evenkeel.builder()
                        .set("discovery.dns", "localhost:" + first)
                        .set("address", "127.0.0.1:" + port)
                        .listener(turns.of("node" + port))
                        .dataDir(directory.resolve("node" + port))
                        .start());
            }
            eventually()
                    .until(() -> nodes.stream()
                            .allMatch(node ->
                                    node.problem().isEmpty() && node.members().size() == 4));

            nodes.get(0).close();
            eventually()
                    .until(() -> nodes.get(1).members().size() == 3
                            && nodes.get(1).leader().isPresent());
        } finally {
            nodes.forEach(Evenkeel::close);
        }
    }
}
