package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.othersThan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.evenkeel.StoredFiles.Span;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedNodeTest {
    private final Turns turns = new Turns();
    private TestCluster cluster;
    private Leader first;

    @BeforeEach
    void start() {
        cluster = TestCluster.start(3, (id, node) -> node.listener(turns.of(id)));
        first = cluster.awaitLeader();
        cluster.ids().forEach(id -> awaitCycles(cluster, id, 5));
    }

    @AfterEach
    void neverTwoLeaders() {
        cluster.close();
        turns.assertOneLeaderAtATime();
    }

    @Test
    void aNodeWithATornLastEntryStartsAsItself() throws IOException {
        String id = othersThan(cluster, first.id()).get(0);
        String name = nameOf(id);
        cluster.kill(id);
        Path segment = StoredFiles.openSegment(cluster.dataDir(id));
        StoredFiles.unapplyLastEntry(cluster.dataDir(id));
        StoredFiles.truncate(segment, StoredFiles.lastEntry(segment).end() - 10);

        cluster.restart(id);

        assertCounts(id);
        assertThat(nameOf(id)).isEqualTo(name);
        assertThat(Disk.list(cluster.dataDir(id).resolve("set-aside/torn"))).hasSize(1);
    }

    @Test
    void afterAPowerLossThatTearsEveryLogTheClusterComesBack(@TempDir Path images) throws IOException {
        List<String> ids = cluster.ids();
        ids.forEach(cluster::cutOff);
        eventually()
                .until(() ->
                        ids.stream().allMatch(id -> cluster.node(id).leader().isEmpty()));
        for (String id : ids) {
            Path image = StoredFiles.copy(cluster.dataDir(id), images.resolve(id));
            cluster.kill(id);
            Path segment = StoredFiles.openSegment(StoredFiles.copy(image, cluster.dataDir(id)));
            Span last = StoredFiles.lastEntry(segment);
            StoredFiles.unapplyLastEntry(cluster.dataDir(id));
            StoredFiles.zero(segment, last.start() + 20, last.end());
        }
        cluster.heal();

        ids.forEach(cluster::restart);

        Leader second = cluster.awaitLeaderAfter(first);
        assertThat(history(cluster, second.id()).get(0).getToken()).isEqualTo(first.token());
        for (String id : ids) {
            assertThat(Disk.list(cluster.dataDir(id).resolve("set-aside/torn"))).hasSize(1);
        }
    }

    @Test
    void aLeaderWithAnOlderEntryDamagedRejoinsAsItsReplacementAndKeepsTheFiles() throws IOException {
        String id = first.id();
        String name = nameOf(id);
        cluster.kill(id);
        StoredFiles.flip(StoredFiles.named(cluster.dataDir(id), "log_.*").get(0), 12, 3);
        Map<Path, ByteString> before = StoredFiles.contents(cluster.dataDir(id));

        cluster.restart(id);

        assertCounts(id);
        assertThat(nameOf(id)).isNotEqualTo(name);
        assertThat(StoredFiles.contents(cluster.dataDir(id).resolve("set-aside/damaged-1")))
                .isEqualTo(before);
    }

    @Test
    void withoutAMajorityADamagedNodeRefusesAndLaterRejoins() throws IOException {
        String name = nameOf("n1");
        cluster.kill("n1");
        cluster.kill("n2");
        Path snapshot = StoredFiles.snapshot(cluster.dataDir("n1"));
        StoredFiles.truncate(snapshot, 100);
        Map<Path, ByteString> before = StoredFiles.contents(cluster.dataDir("n1"));

        assertThatThrownBy(() -> cluster.restart("n1"))
                .isInstanceOf(EvenkeelException.class)
                .hasMessageContainingAll(snapshot.getFileName().toString(), "no majority", "evenkeel recover");
        assertThat(StoredFiles.contents(cluster.dataDir("n1"))).isEqualTo(before);

        cluster.restart("n2");
        cluster.awaitLeader();
        cluster.restart("n1");
        assertCounts("n1");
        assertThat(nameOf("n1")).isNotEqualTo(name);
    }

    @Test
    void emptyNodesDoNotFoundANewClusterWithADamagedOne() throws IOException {
        cluster.kill("n1");
        Files.delete(StoredFiles.newest(cluster.dataDir("n1"), "raft-meta"));
        List.of("n2", "n3").forEach(cluster::wipe);
        List.of("n2", "n3").forEach(cluster::restart);

        assertThatThrownBy(() -> cluster.restart("n1")).hasMessageContaining("raft-meta is missing");

        assertThat(cluster.node("n2").problem().orElseThrow()).contains("waiting for n1");
    }

    @Test
    void aLeaderThatCannotWriteItsLogFailsForGoodSaysWhyAndAnotherLeads() throws IOException {
        // Links to nowhere, under every name that the next segment could have: creating it fails, even for root.
        Path open = StoredFiles.openSegment(cluster.dataDir(first.id()));
        for (long index = 1; index < 1_500; index++) {
            Path next = open.resolveSibling("log_inprogress_" + (StoredFiles.lastNumber(open) + index));
            Files.createSymbolicLink(next, open.resolveSibling("gone/segment"));
        }
        String other = othersThan(cluster, first.id()).get(0);
        // Ratis closes a log that has failed, and one of its own threads may then die of reading it.
        eventually().dontCatchUncaughtExceptions().until(() -> {
            Clusters.writeLargeEntries(cluster, other, 20);
            return turns.events.stream().anyMatch(event -> event.startsWith(first.id() + " failed"));
        });

        assertThat(cluster.awaitLeaderAfter(first).id()).isNotEqualTo(first.id());
        assertThat(cluster.node(first.id()).problem().orElseThrow())
                .contains("cannot write its log", "log_inprogress_");
    }

    /** Shows that the node is a voter, by leaving a majority only with it. */
    private void assertCounts(String id) {
        eventually().until(() -> cluster.node(id).problem().isEmpty());
        cluster.awaitLeader();
        cluster.stop(othersThan(cluster, id).get(0));
        awaitCycles(cluster, id, 5);
    }

    private String nameOf(String id) throws IOException {
        return Files.readAllLines(cluster.dataDir(id).resolve("node.properties")).stream()
                .filter(line -> line.startsWith("node="))
                .findFirst()
                .orElseThrow();
    }
}
