package io.evenkeel.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.cli.Invocation;
import io.evenkeel.cli.certs.CertificateSet;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.state.version.Versions;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveCommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path dir;

    private TestCluster cluster;

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void operatorReadsAndChangesTheCluster() {
        cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"));
        Leader first = cluster.awaitLeader();
        String next = first.id().equals("n1") ? "n2" : "n1";
        Invocation watch = start("watch");
        await().atMost(PATIENCE).until(() -> watch.out().contains(first.id() + " leads"));

        assertThat(start("leader").finished().out()).isEqualTo(first.id() + "\n");
        assertThat(start("status").finished().out()).containsPattern(first.id() + " +leader");
        assertThat(start("transfer", next).finished().out()).startsWith(next + " leads");
        cluster.awaitLeaderAfter(first);
        assertThat(start("history").finished().out())
                .containsPattern(first.id() + " +" + next + " +operator +completed");
        assertThat(start("cluster-version", "--raise").finished().out()).isEqualTo(Versions.CURRENT + "\n");
        assertThat(start("mode", "Advise").finished().out()).isEqualTo("advise\n");
        assertThat(start("settings", "set", "policy.window=7").finished().out()).isEqualTo("policy.window=7\n");
        assertThat(start("settings", "set", "policy.window=0").code()).isEqualTo(2);
        assertThat(start("members", "remove", "n9").code()).isEqualTo(2);
        assertThat(start("members", "remove", first.id(), "--json")
                        .finished()
                        .json()
                        .getAsJsonArray("members"))
                .hasSize(2);

        await().until(() -> watch.out().contains(next + " leads, token " + (first.token() + 1)));
        assertThat(watch.stop()).isZero();
    }

    @Test
    void recordingOutlivesItsEndpointAndReplaysTheSameMove() throws IOException {
        cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"));
        Leader first = cluster.awaitLeader();
        String doomed = first.id().equals("n1") ? "n2" : "n1";
        Path settings = dir.resolve("settings.csv");
        Invocation recording = Invocation.start(
                "watch",
                "--csv",
                "--settings",
                settings,
                "--endpoints",
                cluster.endpoint(doomed) + "," + cluster.endpoints());
        awaitMoreRows(recording, 10);
        cluster.kill(doomed);
        awaitMoreRows(recording, 15);
        cluster.setLoad(first.id(), 95);
        Leader second = cluster.awaitLeaderAfter(first);
        awaitMoreRows(recording, 10);
        assertThat(recording.stop()).isZero();

        assertThat(recording.out()).startsWith("time," + first.id() + ",");
        Path trace = Files.writeString(dir.resolve("trace.csv"), recording.out());
        assertThat(Invocation.run("simulate", trace, "--settings", settings).out())
                .containsOnlyOnce(" -> ")
                .contains(first.id() + " -> " + second.id());
    }

    @Test
    void recordingLosesNoRowWithItsEndpointTheRaftLeaderOrASignal() {
        cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"));
        // Raft is led from where the lease is.
        Leader first = cluster.awaitLeader();
        Invocation recording = Invocation.start(
                "watch", "--csv", "--endpoints", cluster.endpoint(first.id()) + "," + cluster.endpoints());
        awaitMoreRows(recording, 30);
        cluster.kill(first.id());
        cluster.awaitLeaderAfter(first);
        awaitMoreRows(recording, 40);
        long rows = recording.out().lines().count();
        Instant halfWayToTheNextEntry = Instant.now().plusSeconds(1);
        await().until(() -> Instant.now().isAfter(halfWayToTheNextEntry));

        assertThat(recording.stop()).isZero();

        assertThat(recording.err()).contains("trying again").doesNotContain("missed");
        assertThat(recording.out().lines().count()).isGreaterThan(rows);
    }

    @Test
    void underTlsAReaderReadsAndOnlyAnAdministratorChanges() throws IOException {
        new CertificateSet(dir, Instant.now(), Duration.ofDays(1)).add(Map.of(Identity.ANY_NODE, List.of()));
        cluster = TestCluster.start(
                3, (id, node) -> node.set("failover-timeout", "2s").set("tls.dir", dir.toString()));
        Leader leader = cluster.awaitLeader();
        Path reader = dir.resolve("reader");

        assertThat(start("leader", "--tls-dir", reader).finished().out()).isEqualTo(leader.id() + "\n");
        assertThat(start("mode", "advise", "--tls-dir", reader).code()).isOne();
        assertThat(start("mode", "--tls-dir", reader).finished().out()).isEqualTo("auto\n");
        assertThat(start("mode", "advise", "--tls-dir", dir).finished().out()).isEqualTo("advise\n");
        assertThat(start("status").finished().err()).hasLineCount(1).contains("needs TLS");
    }

    private static void awaitMoreRows(Invocation recording, int more) {
        long rows = recording.out().lines().count();
        await().atMost(PATIENCE).until(() -> recording.out().lines().count() >= rows + more);
    }

    private Invocation start(Object... args) {
        return Invocation.start(Stream.concat(Stream.of(args), Stream.of("--endpoints", cluster.endpoints()))
                .toArray());
    }
}
