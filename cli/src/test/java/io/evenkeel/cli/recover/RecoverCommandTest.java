package io.evenkeel.cli.recover;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Leader;
import io.evenkeel.cli.Invocation;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoverCommandTest {
    @Test
    void itRefusesARunningNodeThenRecoversItAndSaysWhatToDoNext() {
        try (TestCluster cluster = TestCluster.start(3)) {
            Leader first = cluster.awaitLeader();
            Path directory = cluster.dataDir("n1");

            Invocation early = Invocation.run("recover", "--data-dir", directory);
            assertThat(early.code()).isEqualTo(1);
            assertThat(early.err()).contains("is in use by a running node").hasLineCount(1);
            assertThat(directory.resolve("set-aside")).doesNotExist();

            cluster.ids().forEach(cluster::kill);
            Invocation done = Invocation.run("recover", "--data-dir", directory);
            assertThat(done.code()).isZero();
            assertThat(done.err()).isEmpty();
            assertThat(done.out()).contains("before-recover-1", "stay stopped: n2, n3", "Start n1");

            cluster.restart("n1");
            assertThat(cluster.awaitLeader().token()).isGreaterThan(first.token() + 1_000);
        }
    }

    @Test
    void aMistypedDirectoryIsNamedAndNotCreated(@TempDir Path scratch) {
        Invocation refused = Invocation.run("recover", "--data-dir", scratch.resolve("typo"));

        assertThat(refused.code()).isEqualTo(1);
        assertThat(refused.err()).contains("typo is not a node's data directory");
        assertThat(scratch).isEmptyDirectory();
    }
}
