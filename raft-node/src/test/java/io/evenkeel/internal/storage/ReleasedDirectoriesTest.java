package io.evenkeel.internal.storage;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Leader;
import io.evenkeel.StoredFiles;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every directory that a release has written must still open. docs/storage.md says how to add one. */
class ReleasedDirectoriesTest {
    private static final Path FIXTURES = Path.of("src/test/data-directories");

    static List<Path> fixtures() throws IOException {
        return Disk.list(FIXTURES);
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itOpensWithWhatItsSnapshotAndItsLogHold(Path fixture) throws IOException, Damage {
        try (TestCluster cluster = TestCluster.start(1)) {
            cluster.kill("n1");
            Path copy = StoredFiles.copy(fixture, cluster.dataDir("n1"));
            // Or the node would look for its original at a port that this test does not own.
            try (DataDirectory directory = DataDirectory.open(copy)) {
                directory.write(directory.read().orElseThrow().at(cluster.endpoint("n1")));
            }

            cluster.restart("n1");

            Leader leader = cluster.awaitLeader();
            List<HistoryRecord> history = history(cluster, "n1");
            assertThat(history).extracting(HistoryRecord::getToken).hasSize(3).isSorted();
            assertThat(leader.token()).isGreaterThan(history.get(1).getToken());
            assertThat(status(cluster, "n1").getMode()).isEqualTo("advise");
            assertThat(status(cluster, "n1").getSettingsMap())
                    .containsEntry("policy.name", "score")
                    .containsEntry("policy.jitter", "0.25");
            assertThat(copy.resolve("node.properties")).content().contains("format=" + RecordFile.FORMAT);
        }
    }

    /** One turn and one setting go into the snapshot; a turn, a setting and the mode are only in the log. */
    @Test
    @EnabledIfSystemProperty(named = "evenkeel.fixture", matches = "[\\w.-]+", disabledReason = "run for a release")
    void writeThisReleasesDirectory() throws IOException {
        Path fixture = FIXTURES.resolve(System.getProperty("evenkeel.fixture"));
        assertThat(fixture).doesNotExist();
        try (TestCluster cluster = TestCluster.start(1)) {
            cluster.awaitLeader();
            set(cluster, "policy.name", "score");
            cluster.restart("n1");
            cluster.awaitLeader();
            set(cluster, "policy.jitter", "0.25");
            admin(
                    cluster,
                    "n1",
                    stub -> stub.setMode(
                            SetModeRequest.newBuilder().setMode("advise").build()));
            awaitCycles(cluster, "n1", 5);
            StoredFiles.copy(cluster.dataDir("n1"), fixture);
        }
    }

    private static void set(TestCluster cluster, String key, String value) {
        awaitCycles(cluster, "n1", 5);
        admin(
                cluster,
                "n1",
                stub -> stub.setSettings(
                        SetSettingsRequest.newBuilder().putSettings(key, value).build()));
    }
}
