package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.startOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HandoverTest {
    @RegisterExtension
    final Turns turns = new Turns();

    private TestCluster start(BiConsumer<String, Evenkeel.Builder> more) {
        return TestCluster.start(
                3, (id, node) -> more.accept(id, node.listener(turns.of(id)).set("failover-timeout", "2s")));
    }

    @Test
    void anOverloadedLeaderDrainsAndHandsOverToTheLeastLoadedNode() {
        try (TestCluster cluster = start((id, node) -> {})) {
            Leader first = cluster.awaitLeader();
            List<String> others = othersThan(cluster, first.id());
            cluster.setLoad(others.get(0), 40);
            awaitCycles(cluster, first.id(), 20);
            cluster.setLoad(first.id(), 95);

            Leader second = cluster.awaitLeaderAfter(first);

            assertThat(second.id()).isEqualTo(others.get(1));
            assertThat(second.token()).isEqualTo(first.token() + 1);
            assertThat(startOf(cluster, second).getReason()).isEqualTo("load");
            eventually().until(() -> startOf(cluster, second).hasGapMillis());
            assertThat(turns.events)
                    .containsExactly(
                            first.id() + " elected",
                            first.id() + " draining",
                            first.id() + " revoked",
                            second.id() + " elected");
        }
    }

    @Test
    void aDeadLeaderIsReplacedByTheLeastLoadedNode() {
        try (TestCluster cluster = start((id, node) -> {})) {
            Leader first = cluster.awaitLeader();
            List<String> others = othersThan(cluster, first.id());
            cluster.setLoad(others.get(0), 40);
            awaitCycles(cluster, first.id(), 20);

            cluster.kill(first.id());

            Leader second = cluster.awaitLeaderAfter(first);
            assertThat(second.id()).isEqualTo(others.get(1));
            assertThat(startOf(cluster, second).getReason()).isEqualTo("failover");
        }
    }

    @Test
    void nodesRestartedOneAfterAnotherEachHandOverFirst() {
        try (TestCluster cluster = start((id, node) -> {})) {
            Leader leader = cluster.awaitLeader();
            for (int round = 0; round < 3; round++) {
                cluster.restart(leader.id());
                leader = cluster.awaitLeaderAfter(leader);
                assertThat(startOf(cluster, leader))
                        .returns("shutdown", HistoryRecord::getReason)
                        .returns("completed", HistoryRecord::getOutcome);
            }
        }
    }

    @Test
    void workThatNeverBlocksStopsWhenAskedRatherThanAtTheDrainTimeout() {
        LeaderWork spin = leadership -> {
            while (leadership.isValid()) {
                Thread.onSpinWait();
            }
        };
        try (TestCluster cluster = start((id, node) -> node.whileLeader(spin))) {
            Leader first = cluster.awaitLeader();
            cluster.stop(first.id());
            assertThat(startOf(cluster, cluster.awaitLeaderAfter(first)).getOutcome())
                    .isEqualTo("completed");
        }
    }

    @Test
    void workThatCatchesTheInterruptFinishesUnderItsLease() {
        List<Boolean> validWhileFinishing = new CopyOnWriteArrayList<>();
        LeaderWork work = leadership -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                validWhileFinishing.add(leadership.isValid());
            }
        };
        try (TestCluster cluster = start((id, node) -> node.whileLeader(work))) {
            Leader first = cluster.awaitLeader();
            cluster.node(first.id()).leadership().orElseThrow().resign();
            Leader second = cluster.awaitLeaderAfter(first);
            assertThat(second.id()).isNotEqualTo(first.id());
            assertThat(startOf(cluster, second).getReason()).isEqualTo("resigned");
            assertThat(validWhileFinishing).containsExactly(true);
        }
    }
}
