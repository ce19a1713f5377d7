package io.evenkeel.internal.runtime;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.CapacityAdvice;
import io.evenkeel.Clusters;
import io.evenkeel.EvenkeelException;
import io.evenkeel.Leader;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RaftDeathTest {
    @Test
    void listenerOfNamedJobsHearsOnceOfTheFailureAndOfAdvice() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        LeadershipListener listener = new LeadershipListener() {
            @Override
            public void onCapacityAdvice(CapacityAdvice advice) {
                heard.add("advice");
            }

            @Override
            public void onFailed(EvenkeelException cause) {
                heard.add("failed");
            }
        };
        try (TestCluster cluster = TestCluster.start(
                1,
                (id, node) -> node.set("policy.capacity.warm-up", "0s")
                        .set("policy.capacity.window", "100ms")
                        .listener("a", listener)
                        .listener("b", listener))) {
            Node node = (Node) cluster.node("n1");
            eventually().until(() -> heard.contains("advice"));

            node.parts.raft.close();

            eventually().until(node.failure()::isDone);
        }
        assertThat(heard).containsOnlyOnce("failed");
    }

    @Test
    void aNodeWhoseRaftHasDiedTellsItsApplicationAndReportsItselfUnhealthy() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (TestCluster cluster = TestCluster.start(
                3,
                (id, node) -> node.set("failover-timeout", "2s").listener(new LeadershipListener() {
                    @Override
                    public void onRevoked(Leadership leadership) {
                        heard.add(id + " revoked");
                    }

                    @Override
                    public void onFailed(EvenkeelException cause) {
                        heard.add(cause.getMessage());
                    }
                }))) {
            Leader first = cluster.awaitLeader();

            ((Node) cluster.node(first.id())).parts.raft.close();

            String cause = first.id() + " cannot go on: its Raft server has stopped";
            eventually().untilAsserted(() -> assertThat(heard).containsExactly(first.id() + " revoked", cause));
            assertThat(Clusters.status(cluster, first.id()).getProblem()).isEqualTo(cause);
            assertThat(cluster.awaitLeaderAfter(first).id()).isNotEqualTo(first.id());
        }
    }
}
