package io.evenkeel.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class EverySecondTest {
    @Test
    void taskFollowsTheLeader() {
        List<Long> tokens = new CopyOnWriteArrayList<>();
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.listener(new EverySecond(tokens::add)))) {
            Leader first = cluster.awaitLeader();
            await().atMost(60, SECONDS).until(() -> !tokens.isEmpty());

            cluster.stop(first.id());

            await().atMost(60, SECONDS).until(() -> tokens.stream().anyMatch(token -> token > first.token()));
            assertThat(tokens).isSorted();
        }
    }
}
