package io.evenkeel.internal.storage;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.StoredFiles;
import io.evenkeel.Syncs;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.ratis.server.LoneMember;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A power cut keeps only what was synced, and a file's name is part of its directory. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class PowerCutTest {
    private static final String CURRENT = "n1/raft/ID/current";

    @TempDir
    Path scratch;

    @Test
    void everyDirectoryOnTheWayToANewLogIsSynced() throws Exception {
        List<String> synced = Syncs.during(scratch, () -> new LoneMember(scratch.resolve("new/n1")).close());

        assertThat(synced).contains("", "new", "new/n1", "new/n1/raft", "new/n1/raft/ID", "new/" + CURRENT);
    }

    @Test
    void anEntryCostsOneSyncAndANewSegmentIsNamedOnDiskBeforeItsFirst() throws Exception {
        try (LoneMember member = new LoneMember(scratch.resolve("n1"))) {
            member.imagineMembers(30, "n");
            List<String> synced = Syncs.during(scratch, () -> {
                for (int entry = 0; entry < 20; entry++) {
                    member.cycles(1, "x".repeat(150));
                }
            });

            String first = CURRENT + "/log_inprogress_0";
            String second = CURRENT + "/"
                    + StoredFiles.openSegment(scratch.resolve("n1")).getFileName();
            // Beside the entries: the second segment's header, and its name.
            assertThat(synced).hasSize(22).containsSequence(first, second, CURRENT, second);
        }
    }

    @Test
    void aReceivedSnapshotIsSyncedBeforeItReplacesTheOldOnesAndAgainAfter() throws Exception {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.dataDir(scratch.resolve(id)))) {
            cluster.awaitLeader();
            cluster.stop("n3");
            Disk.deleteTree(scratch.resolve("n3"));
            // A node takes a snapshot as it stops, and a joiner is always sent one.
            List.of("n1", "n2").forEach(cluster::restart);
            cluster.awaitLeader();

            List<String> synced = Syncs.during(scratch, () -> {
                cluster.restart("n3");
                eventually().until(() -> cluster.node("n3").leader().isPresent());
            });

            assertThat(synced.stream().map(path -> path.replaceAll("\\d+_\\d+", "N")))
                    .containsSubsequence(
                            "n3/raft/ID/tmp/snapshot-ID/snapshot.N", "n3/raft/ID/tmp/snapshot-ID", "n3/raft/ID");
        }
    }
}
