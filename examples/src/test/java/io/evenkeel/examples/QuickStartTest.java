package io.evenkeel.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.Leader;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickStartTest {
    @Test
    void leadsInItsOwnProcessAndHandsOverWhenStopped(@TempDir Path scratch) throws Exception {
        Path output = scratch.resolve("output");
        AtomicBoolean othersMayLead = new AtomicBoolean(true);
        MetricRegistry metrics = new MetricRegistry();
        try (TestCluster cluster = TestCluster.start(
                3, (id, node) -> node.eligibleWhen(othersMayLead::get).metrics(metrics))) {
            cluster.awaitLeader();
            cluster.stop("n1");
            othersMayLead.set(false);
            Process example = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            QuickStart.class.getName(),
                            "n1",
                            "n1=" + cluster.endpoint("n1") + ",n2=" + cluster.endpoint("n2"),
                            cluster.dataDir("n1").toString())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                Leader first = await().atMost(60, SECONDS)
                        .until(
                                () -> cluster.node("n2").leader().orElse(null),
                                leader -> leader != null && leader.id().equals("n1"));
                await().untilAsserted(() ->
                        assertThat(Files.readString(output)).contains("Leading with token " + first.token()));

                double shutdownsBefore = shutdowns(metrics);
                othersMayLead.set(true);
                example.destroy();

                assertThat(example.waitFor(60, SECONDS)).isTrue();
                assertThat(cluster.awaitLeaderAfter(first).id()).isNotEqualTo("n1");
                await().until(() -> shutdowns(metrics) > shutdownsBefore);
            } finally {
                example.destroyForcibly().waitFor();
            }
        }
    }

    private static double shutdowns(MetricRegistry metrics) {
        return (Double)
                metrics.getGauges().get("evenkeel.n2.moves.shutdown.completed").getValue();
    }
}
