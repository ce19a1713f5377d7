package io.evenkeel;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Named jobs as an application meets them. */
class NamedJobsTest {
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void closingAHandleHandsThatJobOverAndNoOther() {
        try (TestCluster cluster = TestCluster.start(2, (id, node) -> node.set("jobs", "a,b"))) {
            Leader ofA = cluster.awaitLeader("a");
            JobHandle first = cluster.node("n1").whileLeader("c", work("n1"));
            Leader ofC = cluster.awaitLeader("c");
            cluster.node("n2").whileLeader("c", work("n2"));

            first.close();

            assertThat(events).startsWith("n1 began c", "n1 ended c");
            assertThat(cluster.node("n1").leadership("c")).isEmpty();
            assertThat(cluster.awaitLeaderAfter("c", ofC).id()).isEqualTo("n2");
            eventually().until(() -> events.contains("n2 began c"));
            assertThat(cluster.awaitLeader("a")).isEqualTo(ofA);
            assertThat(cluster.node("n1").members()).extracting(Member::id).containsExactly("n1", "n2");
        }
    }

    private LeaderWork work(String label) {
        return leadership -> {
            events.add(label + " began " + leadership.job());
            try {
                Thread.sleep(Long.MAX_VALUE);
            } finally {
                events.add(label + " ended " + leadership.job());
            }
        };
    }
}
