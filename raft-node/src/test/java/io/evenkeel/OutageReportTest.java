package io.evenkeel;

import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.startOf;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is shown after two nodes of three were down for several leases. */
class OutageReportTest {
    private static final Duration OUTAGE = Duration.ofSeconds(3);

    @AutoClose
    private final TestCluster cluster =
            TestCluster.start(3, (id, node) -> node.set("never-lead", String.valueOf(id.equals("n3"))));

    @Test
    void restartedNodeNamesNoDeadLeaderAndCallsItsGapALowerBound() {
        Leader before = cluster.awaitLeader();
        List.of("n1", "n2").forEach(cluster::kill);
        eventually().during(OUTAGE).until(() -> !status(cluster, "n3").hasLeader());

        // The old leader stays down, so its successor learns of its lease only from the log.
        String successor = before.id().equals("n1") ? "n2" : "n1";
        cluster.restart(successor);
        eventually().pollInterval(Duration.ofMillis(1)).until(() -> {
            for (String id : cluster.ids()) {
                ClusterStatus status = status(cluster, id);
                assertThat(status.getLeader()).as(id).isNotEqualTo(before.id());
                assertThat(status.getMembersList())
                        .as(id)
                        .noneMatch(member -> member.getId().equals(before.id())
                                && member.getRole().equals("leader"));
                assertThat(cluster.node(id).leader()).as(id).isNotEqualTo(Optional.of(before));
            }
            return cluster.node(successor).leadership().isPresent();
        });

        Leader after = cluster.awaitLeaderAfter(before);
        HistoryRecord record = eventually().until(() -> startOf(cluster, after), HistoryRecord::hasGapMillis);
        assertThat(record.getReason()).isEqualTo("failover");
        assertThat(record.getGapIsAtLeast()).isTrue();
    }
}
