package io.evenkeel;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class ControlTest {
    private static TestCluster start(BiConsumer<String, Evenkeel.Builder> more) {
        return TestCluster.start(3, (id, node) -> more.accept(id, node.set("failover-timeout", "2s")));
    }

    private static HistoryRecord transfer(TestCluster cluster, String through, String to) {
        return admin(
                cluster,
                through,
                stub -> stub.transfer(TransferRequest.newBuilder().setTo(to).build()));
    }

    private static ClusterStatus set(TestCluster cluster, String key, String value) {
        return admin(
                cluster,
                "n2",
                stub -> stub.setSettings(
                        SetSettingsRequest.newBuilder().putSettings(key, value).build()));
    }

    @Test
    void anOperatorsTransferToABusyNodeIsNotUndoneByThePolicy() {
        try (TestCluster cluster = start((id, node) -> {})) {
            Leader first = cluster.awaitLeader();
            List<String> others = othersThan(cluster, first.id());
            cluster.setLoad(others.get(0), 95);

            HistoryRecord record = transfer(cluster, others.get(1), others.get(0));

            assertThat(List.of(record.getFrom(), record.getTo(), record.getReason()))
                    .containsExactly(first.id(), others.get(0), "operator");
            awaitCycles(cluster, first.id(), 30);
            assertThat(cluster.awaitLeader().token()).isEqualTo(record.getToken());
        }
    }

    @Test
    void aTransferToADeadNodeFailsWithoutDisturbingTheApplication() {
        Turns turns = new Turns();
        try (TestCluster cluster = start((id, node) -> node.listener(turns.of(id)))) {
            Leader leader = cluster.awaitLeader();
            String dead = othersThan(cluster, leader.id()).get(0);
            cluster.kill(dead);

            assertThatThrownBy(() -> transfer(cluster, leader.id(), dead))
                    .hasMessageStartingWith("ABORTED")
                    .hasMessageContaining(dead);
            assertThatThrownBy(() -> transfer(cluster, leader.id(), "n9")).hasMessageStartingWith("NOT_FOUND");
            assertThatThrownBy(() -> transfer(cluster, leader.id(), leader.id()))
                    .hasMessageStartingWith("FAILED_PRECONDITION");
            assertThat(turns.events).containsExactly(leader.id() + " elected");
        }
    }

    @Test
    void adviseModeRecordsAVerdictWithoutActingWhileFailoverStillWorks() {
        try (TestCluster cluster = start((id, node) -> {})) {
            Leader leader = cluster.awaitLeader();
            String other = othersThan(cluster, leader.id()).get(0);
            SetModeRequest advise =
                    SetModeRequest.newBuilder().setMode("advise").build();
            assertThat(admin(cluster, other, stub -> stub.setMode(advise)).getMode())
                    .isEqualTo("advise");

            cluster.setLoad(leader.id(), 95);
            eventually()
                    .until(() -> history(cluster, other).stream()
                            .anyMatch(record -> record.getOutcome().equals("advised")));
            awaitCycles(cluster, other, 10);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);

            cluster.kill(leader.id());
            assertThat(cluster.awaitLeaderAfter(leader).id()).isNotEqualTo(leader.id());
        }
    }

    @Test
    void aNeverLeadNodeNeverLeadsWhateverItsPriority() {
        Map<String, String> priorities = Map.of("n1", "1", "n2", "0.2", "n3", "0.9");
        try (TestCluster cluster =
                start((id, node) -> node.set("priority", priorities.get(id)).set("never-lead", "" + id.equals("n1")))) {
            Leader first = cluster.awaitLeader();
            assertThat(first.id()).isNotEqualTo("n1");
            assertThatThrownBy(() -> transfer(cluster, "n1", "n1")).hasMessageStartingWith("FAILED_PRECONDITION");

            cluster.kill(first.id());
            assertThat(cluster.awaitLeaderAfter(first).id()).isNotIn("n1", first.id());
        }
    }

    @Test
    void settingsAreCheckedBeforeTheyAreCommittedAndEachPolicyMovesALiveLeader() {
        try (TestCluster cluster = start((id, node) -> {})) {
            cluster.awaitLeader();
            assertThatThrownBy(() -> set(cluster, "policy.nmae", "score"))
                    .hasMessageStartingWith("INVALID_ARGUMENT")
                    .hasMessageContaining("did you mean policy.name");
            assertThatThrownBy(() -> set(cluster, "policy.cycle", "1ms")).hasMessageContaining("out of range");
            assertThatThrownBy(() -> set(cluster, "priority", "1")).hasMessageContaining("each node's own");

            for (String policy : List.of("threshold", "score")) {
                assertThat(set(cluster, "policy.name", policy).getPolicy()).isEqualTo(policy);
                Leader leader = cluster.awaitLeader();
                cluster.ids().forEach(id -> cluster.setLoad(id, id.equals(leader.id()) ? 95 : 10));
                assertThat(Clusters.startOf(cluster, cluster.awaitLeaderAfter(leader))
                                .getSettingsMap())
                        .containsEntry("policy.name", policy);
            }
        }
    }

    @Test
    void aRollingDeploymentChangesASettingOnceAMajorityAsksForIt() {
        Set<String> deployed = ConcurrentHashMap.newKeySet();
        try (TestCluster cluster =
                start((id, node) -> node.set("policy.name", deployed.contains(id) ? "score" : "steady"))) {
            cluster.awaitLeader();
            deployed.add("n2");
            cluster.restart("n2");
            eventually().until(() -> status(cluster, "n1").getMembers(1).containsDisagrees("policy.name"));
            assertThat(status(cluster, "n1").getPolicy()).isEqualTo("steady");

            deployed.add("n3");
            cluster.restart("n3");
            eventually().until(() -> status(cluster, "n1").getPolicy().equals("score"));
            assertThat(status(cluster, "n1").getMembers(0).getDisagreesMap()).containsEntry("policy.name", "steady");
        }
    }

    @Test
    void aChangeWithoutAMajorityIsUnavailable() {
        try (TestCluster cluster = TestCluster.start(3)) {
            cluster.awaitLeader();
            cluster.cutOff("n2");
            assertThatThrownBy(() -> set(cluster, "policy.name", "score")).hasMessageStartingWith("UNAVAILABLE");
        }
    }
}
