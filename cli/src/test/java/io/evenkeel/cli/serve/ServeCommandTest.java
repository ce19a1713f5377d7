package io.evenkeel.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.CommandProcess;
import io.evenkeel.cli.Invocation;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real {@code serve} process takes the place of one node of a test cluster. */
@DisabledOnOs(OS.WINDOWS)
class ServeCommandTest {
    @TempDir
    Path dir;

    private TestCluster cluster;

    @BeforeEach
    void start() {
        cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"));
        cluster.awaitLeader();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void sigtermHandsOverAndExitsZeroAfterAFewTimestampedLines() throws IOException {
        cluster.stop("n3");
        try (CommandProcess serve = serveN3()) {
            serve.awaitLine("leads, token");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> ask("members").out().matches("(?s).*n3 +follower.*"));
            assertThat(ask("transfer", "n3").err()).isEmpty();
            serve.process().destroy();

            assertThat(serve.code()).isZero();
            assertThat(cluster.awaitLeader().id()).isNotEqualTo("n3");
            assertThat(ask("history", "--limit", "1").out()).containsPattern("n3 +n[12] +shutdown +completed");
            assertThat(serve.out()).isEmpty();
            assertThat(serve.err().lines())
                    .hasSizeBetween(2, 20)
                    .allMatch(line -> line.matches("\\d{4}-\\S+ [A-Z]+ n3\\b.*"));
        }
    }

    @Test
    void removedNodeExitsOne() throws IOException {
        cluster.stop("n3");
        try (CommandProcess serve = serveN3()) {
            serve.awaitLine("leads, token");
            assertThat(ask("members", "remove", "n3").code()).isZero();
            assertThat(serve.code()).isOne();
            assertThat(serve.err()).contains("evenkeel: n3 was removed").doesNotContain("\tat ");
        }
    }

    @Test
    void secondProcessOnADataDirectoryFailsInOneLine() throws IOException {
        try (CommandProcess serve = serveN3()) {
            assertThat(serve.code()).isOne();
            assertThat(serve.err()).hasLineCount(1).contains("in use");
        }
    }

    private CommandProcess serveN3() throws IOException {
        String members = Stream.of("n1", "n2", "n3")
                .map(id -> id + "=" + cluster.endpoint(id))
                .collect(Collectors.joining(","));
        return new CommandProcess(
                dir,
                "serve",
                "--id",
                "n3",
                "--members",
                members,
                "--data-dir",
                cluster.dataDir("n3"),
                "--set",
                "load.source=process",
                "--set",
                "policy.cycle=100ms");
    }

    private Invocation ask(String... args) {
        return Invocation.run(Stream.concat(Stream.of(args), Stream.of("--endpoints", cluster.endpoint("n1")))
                .toArray());
    }
}
