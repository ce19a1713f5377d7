package io.evenkeel.internal.storage;

import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.memberIds;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Leader;
import io.evenkeel.StoredFiles;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.internal.ratis.server.LoneMember;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Clusters that the first release wrote. In each, n3 was cut off early while it led, and n1 and n2 crashed while one of
 * them held the grant. In "staggered" those two have different snapshots, logs that no longer reach back to n3's, and a
 * full history. "recovered" is that n1 after the first release's {@code recover}.
 */
class UpgradeTest {
    private static final Path CLUSTERS = Path.of("src/test/format-1-clusters");
    private static final Duration OLD_LEASE = Duration.ofSeconds(3);

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"no-snapshot", "staggered"})
    void nodesThatStoppedAtDifferentPointsAgreeOnAllThatTheyHad(String name) throws IOException, Damage {
        try (TestCluster cluster = stoppedOn(name, "n1", "n2", "n3")) {
            long began = System.nanoTime();
            List.of("n3", "n2", "n1").forEach(cluster::restart);

            Leader leader = cluster.awaitLeader();

            assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(OLD_LEASE);
            assertWhole(cluster, name, leader);
            assertThat(memberIds(cluster, "n3")).containsExactly("n1", "n2", "n3");
        }
    }

    /** Its vote is needed, so n3 is sent the snapshot of format 1. n2 comes back to a cluster that has long gone on. */
    @Test
    void oneNodeNeedsASnapshotBeforeTheImportAndAnotherStaysDownUntilAfterIt() throws IOException, Damage {
        try (TestCluster cluster = stoppedOn("staggered", "n1", "n2", "n3")) {
            List.of("n1", "n3").forEach(cluster::restart);
            Leader first = cluster.awaitLeader();

            cluster.restart("n2");

            cluster.awaitLeader();
            assertWhole(cluster, "staggered", first);
        }
    }

    @Test
    void aRecoveredDirectoryOutlivesACrashInMidImportAndAdmitsANewNode() throws IOException, Damage {
        try (TestCluster cluster = stoppedOn("recovered", "n1")) {
            try (LoneMember member = new LoneMember(cluster.dataDir("n1"), 2)) {
                assertThat(member.view().index()).as("the import is unfinished").isZero();
            }
            assertThat(format(cluster.dataDir("n1"))).isEqualTo(2);

            cluster.restart("n1");
            Leader leader = cluster.awaitLeader();
            cluster.restart("n2");

            cluster.awaitLeader();
            assertThat(leader.token()).isGreaterThan(1L << 40);
            assertWhole(cluster, "staggered", leader);
            assertThat(history(cluster, "n2"))
                    .extracting(HistoryRecord::getReason)
                    .contains("recovered");
        }
    }

    @Test
    void recoverReadsFormat1() throws IOException, Damage {
        try (TestCluster cluster = stoppedOn("staggered", "n1")) {
            Recovery recovery = Recovery.run(cluster.dataDir("n1"), System.currentTimeMillis());
            assertThat(format(recovery.copy())).isEqualTo(1);
            assertThat(format(cluster.dataDir("n1"))).isEqualTo(2);

            cluster.restart("n1");

            assertWhole(cluster, "staggered", cluster.awaitLeader());
            assertThat(memberIds(cluster, "n1")).containsExactly("n1");
        }
    }

    @Test
    void aNodeThatFoundNoMajorityCanGoBackAndKeepsACopy() throws IOException, Damage {
        try (TestCluster cluster = stoppedOn("staggered", "n1", "n2", "n3")) {
            Path directory = cluster.dataDir("n1");
            Path before = StoredFiles.copy(directory, scratch.resolve("n1"));

            cluster.restart("n1");
            eventually().until(() -> status(cluster, "n1").getReason().equals("no_majority"));
            cluster.stop("n1");

            assertThat(format(directory)).isEqualTo(1);
            assertThat(StoredFiles.snapshot(directory)).hasSameBinaryContentAs(StoredFiles.snapshot(before));
            assertThat(StoredFiles.contents(directory.resolve("set-aside/before-upgrade")))
                    .isEqualTo(StoredFiles.contents(before));
        }
    }

    private static TestCluster stoppedOn(String name, String... ids) throws IOException, Damage {
        TestCluster cluster = TestCluster.start(
                ids.length,
                (id, node) -> node.set("policy.name", "threshold")
                        .set("policy.window", "2")
                        .set("policy.back-off", "0s")
                        .set("policy.operator-hold", "0s"));
        List.of(ids).forEach(cluster::kill);
        for (String id : ids) {
            Path copy = StoredFiles.copy(CLUSTERS.resolve(name).resolve(id), cluster.dataDir(id));
            try (DataDirectory directory = DataDirectory.open(copy)) {
                directory.write(directory.read().orElseThrow().at(cluster.endpoint(id)));
            }
        }
        return cluster;
    }

    private static void assertWhole(TestCluster cluster, String name, Leader first) throws IOException {
        ClusterStatus old = ClusterStatus.parseFrom(Files.readAllBytes(CLUSTERS.resolve(name + "/status.pb")));
        List<HistoryRecord> oldHistory = History.parseFrom(Files.readAllBytes(CLUSTERS.resolve(name + "/history.pb")))
                .getRecordsList();
        assertThat(first.token()).isGreaterThan(old.getToken());
        eventually()
                .untilAsserted(() -> assertThat(cluster.ids().stream()
                                .map(id -> status(cluster, id).getDigest())
                                .distinct())
                        .singleElement()
                        .isNotEqualTo(""));
        for (String id : cluster.ids()) {
            assertThat(status(cluster, id).getMode()).isEqualTo("advise");
            assertThat(status(cluster, id).getSettingsMap()).containsAllEntriesOf(old.getSettingsMap());
            assertThat(format(cluster.dataDir(id))).isEqualTo(2);

            // A full history drops a record for each new one.
            List<HistoryRecord> history = history(cluster, id);
            assertThat(history.size()).isGreaterThanOrEqualTo(oldHistory.size());
            assertThat(history)
                    .startsWith(oldHistory.stream()
                            .filter(record ->
                                    record.getNumber() >= history.get(0).getNumber())
                            .toArray(HistoryRecord[]::new));
        }
    }

    private static int format(Path directory) throws IOException {
        return RecordFile.formatOf(RecordFile.in(directory)).orElseThrow();
    }
}
