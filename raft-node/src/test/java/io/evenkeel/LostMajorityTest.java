package io.evenkeel;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.memberIds;
import static io.evenkeel.Clusters.startOf;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.storage.Recovery;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LostMajorityTest {
    @Test
    void oneSurvivorBringsBackSettingsModeAndHistoryAndPassesThemToJoiners() throws IOException {
        Turns turns = new Turns();
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.listener(turns.of(id)))) {
            Leader first = cluster.awaitLeader();
            cluster.restart(first.id());
            Leader last = cluster.awaitLeaderAfter(first);
            awaitCycles(cluster, "n1", 5);
            admin(
                    cluster,
                    "n1",
                    stub -> stub.setMode(
                            SetModeRequest.newBuilder().setMode("advise").build()));
            admin(
                    cluster,
                    "n1",
                    stub -> stub.setSettings(SetSettingsRequest.newBuilder()
                            .putSettings("policy.name", "score")
                            .build()));

            for (int round = 1; round <= 2; round++) {
                awaitCycles(cluster, "n1", 5);
                List<HistoryRecord> past = history(cluster, "n1");
                String identity = status(cluster, "n1").getCluster();
                List.of("n2", "n3").forEach(cluster::wipe);
                cluster.kill("n1");

                Recovery.run(cluster.dataDir("n1"), System.currentTimeMillis());
                cluster.restart("n1");

                Leader recovered = cluster.awaitLeader();
                assertThat(recovered.token()).isGreaterThan(last.token() + 1_000);
                assertThat(startOf(cluster, recovered).getReason()).isEqualTo("recovered");
                assertThat(memberIds(cluster, "n1")).containsExactly("n1");
                List.of("n2", "n3").forEach(cluster::restart);
                for (String id : cluster.ids()) {
                    eventually().until(() -> memberIds(cluster, id).size() == 3);
                    awaitCycles(cluster, id, 5);
                    assertThat(status(cluster, id).getCluster()).isNotEqualTo(identity);
                    assertThat(status(cluster, id).getMode()).isEqualTo("advise");
                    assertThat(status(cluster, id).getSettingsMap()).containsEntry("policy.name", "score");
                    assertThat(history(cluster, id).subList(0, past.size())).isEqualTo(past);
                    assertThat(StoredFiles.snapshot(cluster.dataDir(id))).hasFileName("snapshot.1_1");
                }
                last = recovered;
            }

            cluster.kill("n1");
            cluster.awaitLeaderAfter(last);
            cluster.restart("n2");
            cluster.awaitLeader();
        }
        turns.assertOneLeaderAtATime();
    }

    @Test
    void oldMembersIssueOnlySmallerTokensAndStopWhenTheyMeetTheNewCluster() {
        try (TestCluster cluster = TestCluster.start(3)) {
            Leader first = cluster.awaitLeader();
            awaitCycles(cluster, "n1", 3);
            cluster.ids().forEach(cluster::kill);
            Recovery.run(cluster.dataDir("n1"), System.currentTimeMillis());
            cluster.restart("n1");
            Leader recovered = cluster.awaitLeader();
            List<String> old = List.of("n2", "n3");

            cluster.cutOff("n1");
            old.forEach(cluster::restart);
            eventually()
                    .until(() -> old.stream()
                            .anyMatch(id -> cluster.node(id)
                                    .leader()
                                    .filter(leader -> leader.token() > first.token())
                                    .isPresent()));
            old.forEach(id -> cluster.node(id)
                    .leader()
                    .ifPresent(leader -> assertThat(leader.token()).isLessThan(recovered.token())));

            old.forEach(cluster::kill);
            cluster.heal();
            old.forEach(cluster::restart);
            for (String id : old) {
                eventually().until(() -> cluster.node(id).problem().orElse("").contains("recovered without " + id));
            }
            assertThat(memberIds(cluster, "n1")).containsExactly("n1");
            assertThat(cluster.awaitLeader().id()).isEqualTo("n1");
        }
    }
}
