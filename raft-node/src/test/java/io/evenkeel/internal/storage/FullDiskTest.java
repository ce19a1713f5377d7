package io.evenkeel.internal.storage;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Clusters;
import io.evenkeel.Leader;
import io.evenkeel.StoredFiles;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a full disk Ratis puts an empty file in place of the vote, or of the members. */
class FullDiskTest {
    private static final Path RELEASED = Path.of("src/test/data-directories/format-1");

    @TempDir
    Path scratch;

    @Test
    void nodesThatLostBothFilesStartAsThemselvesInATermThatTheyNeverVotedIn() throws IOException {
        try (TestCluster cluster = TestCluster.start(3)) {
            Leader first = cluster.awaitLeader();
            List<String> ids = cluster.ids();
            ids.forEach(id -> awaitCycles(cluster, id, 1));
            ids.forEach(cluster::kill);
            for (String id : ids) {
                Path directory = cluster.dataDir(id);
                long voted = term(directory);
                empty(directory, "raft-meta.*");

                try (DataDirectory open = DataDirectory.open(directory)) {
                    assertThat(StartupCheck.check(open, id).record()).isPresent();
                }
                assertThat(term(directory)).isGreaterThan(voted);
            }

            ids.forEach(cluster::restart);

            assertThat(cluster.awaitLeaderAfter(first).token()).isGreaterThan(first.token());
        }
    }

    @Test
    void aDirectoryThatTheFirstReleaseLeftSoOpensAndDoesSoAgain() throws IOException {
        Path directory = StoredFiles.copy(RELEASED, scratch.resolve("n1"));
        long cycles = Crashed.cyclesIn(directory);
        empty(directory, "raft-meta.*");

        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(cycles);
        long voted = term(directory);
        assertThat(voted).isGreaterThan(1L << 32);

        empty(directory, "raft-meta.*");
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(cycles + 1);
        assertThat(term(directory)).isGreaterThan(voted);
    }

    @Test
    void membersThatTheLogNoLongerHoldsAreNotGuessed() throws IOException {
        Path directory = StoredFiles.copy(RELEASED, scratch.resolve("n1"));
        empty(directory, "raft-meta.conf");
        for (Path lost : StoredFiles.named(directory, "log_.*|applied")) {
            Files.delete(lost);
        }

        assertThat(Crashed.check(directory).isDamaged()).isTrue();
    }

    @Test
    void aNodeThatCannotWriteItsMembersFailsAndSaysWhy() throws IOException {
        try (TestCluster cluster = TestCluster.start(3)) {
            String leader = cluster.awaitLeader().id();
            String id = Clusters.othersThan(cluster, leader).get(0);
            awaitCycles(cluster, id, 1);
            Path members = StoredFiles.newest(cluster.dataDir(id), "raft-meta.conf");
            Files.createDirectory(members.resolveSibling("raft-meta.conf.tmp"));

            // Each new Raft leader logs the members again.
            cluster.restart(leader);

            eventually().until(() -> cluster.node(id).problem().orElse("").contains("cannot write its members"));
        }
    }

    @Test
    void aCandidateThatCannotWriteItsVoteFailsAndSaysWhy() throws IOException {
        try (TestCluster cluster = TestCluster.start(3)) {
            String leader = cluster.awaitLeader().id();
            List<String> others = Clusters.othersThan(cluster, leader);
            for (String id : others) {
                awaitCycles(cluster, id, 1);
                Files.createDirectory(
                        StoredFiles.newest(cluster.dataDir(id), "raft-meta").resolveSibling("raft-meta.tmp"));
            }

            cluster.kill(leader);

            eventually()
                    .until(() -> others.stream()
                            .anyMatch(
                                    id -> cluster.node(id).problem().orElse("").contains("cannot write its vote")));
        }
    }

    private static void empty(Path directory, String pattern) throws IOException {
        for (Path file : StoredFiles.named(directory, pattern)) {
            StoredFiles.truncate(file, 0);
        }
    }

    private static long term(Path directory) throws IOException {
        String vote = Files.readString(StoredFiles.newest(directory, "raft-meta"));
        return Long.parseLong(vote.replaceAll("(?s).*term=(\\d+).*", "$1"));
    }
}
