package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.history;
import static io.evenkeel.Clusters.othersThan;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import org.junit.jupiter.api.Test;

/** {@code -Devenkeel.entries=20000} makes a longer run. */
class MemberDownTest {
    private static final int ENTRIES = Integer.getInteger("evenkeel.entries", 600);

    @Test
    void theLogIsPurgedPastAMemberThatIsDownAndBothItAndAJoinerCatchUpBySnapshot() throws IOException {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"))) {
            String leader = cluster.awaitLeader().id();
            String down = othersThan(cluster, leader).get(0);
            Path directory = cluster.dataDir(leader);
            cluster.kill(down);

            AtomicInteger written = new AtomicInteger();
            LongAccumulator peak = new LongAccumulator(Math::max, 0);
            eventually().atMost(Duration.ofMillis(200L * ENTRIES)).until(() -> {
                peak.accumulate(StoredFiles.bytes(directory));
                return written.addAndGet(Clusters.writeLargeEntries(cluster, leader, 100)) >= ENTRIES;
            });
            System.out.printf("3 members, one down, %d entries: at most %d bytes%n", ENTRIES, peak.get());
            assertThat(peak.get()).isLessThan(5_000_000);

            cluster.restart(down);

            eventually().until(() -> cluster.node(down).problem().isEmpty());
            cluster.kill(down);
            // Its log now begins where the snapshot that it was sent ends.
            assertThat(StoredFiles.named(cluster.dataDir(down), "log_.*"))
                    .isNotEmpty()
                    .allMatch(segment -> StoredFiles.lastNumber(segment) > ENTRIES - 300);
            cluster.restart(down);
            awaitCycles(cluster, down, 5);
            assertThat(cluster.dataDir(down).resolve("set-aside")).doesNotExist();
            eventually().until(() -> history(cluster, down).equals(history(cluster, leader)));

            assertThat(StoredFiles.named(directory, "log_0-.*")).isEmpty();
            cluster.restart("n4");
            eventually().until(() -> Clusters.memberIds(cluster, "n4").size() == 4);
        }
    }
}
