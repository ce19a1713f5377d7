package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
    @TempDir
    Path scratch;

    /** Tries a directory from another process. */
    public static final class OtherProcess {
        private OtherProcess() {}

        public static void main(String[] args) throws IOException {
            try (DataDirectory directory = DataDirectory.open(Path.of(args[0]))) {
                System.out.print("opened " + directory.root());
            } catch (EvenkeelException e) {
                System.out.print(e.getMessage());
            }
        }
    }

    @Test
    void aDirectoryThatCannotBeMadeIsNamed() throws IOException {
        Path file = Files.writeString(scratch.resolve("file"), "mine");

        for (Path directory : new Path[] {file, file.resolve("n1")}) {
            assertThatThrownBy(() -> TestCluster.start(1, (id, node) -> node.dataDir(directory)))
                    .isInstanceOf(EvenkeelException.class)
                    .hasMessageStartingWith("data-dir: " + directory + " cannot be used: ")
                    .hasMessageContaining("ot a directory");
        }
        assertThat(file).hasContent("mine");
    }

    @Test
    void aSecondNodeOnOneDirectoryIsRefusedInThisProcessAndInAnother() throws IOException {
        try (TestCluster cluster = TestCluster.start(1)) {
            Path directory = cluster.dataDir("n1");

            assertThatThrownBy(() -> TestCluster.start(1, (id, node) -> node.dataDir(directory)))
                    .hasMessageContaining("is in use by a running node");
            assertThat(openInAnotherProcess(directory)).contains("is in use by a running node");

            cluster.awaitLeader();
            cluster.stop("n1");
            assertThat(openInAnotherProcess(directory)).startsWith("opened");
        }
    }

    @Test
    void anotherNodesDirectoryIsRefusedUntouched() throws IOException {
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.dataDir(scratch))) {
            cluster.awaitLeader();
            cluster.stop("n1");
            Map<Path, ByteString> before = StoredFiles.contents(scratch);

            assertThatThrownBy(() -> cluster.restart("n2")).hasMessageContaining("belongs to n1, not n2");

            assertThat(StoredFiles.contents(scratch)).isEqualTo(before);
        }
    }

    @Test
    void aCopyStartedBesideItsOriginalIsRefused() throws IOException {
        try (TestCluster cluster = TestCluster.start(1)) {
            cluster.awaitLeader();
            cluster.stop("n1");
            Path copy = StoredFiles.copy(cluster.dataDir("n1"), scratch.resolve("copy"));
            cluster.restart("n1");

            assertThatThrownBy(() -> TestCluster.start(1, (id, node) -> node.dataDir(copy)))
                    .hasMessageContaining("is a copy of the directory of n1, which is running at");

            awaitCycles(cluster, "n1", 3);
        }
    }

    @Test
    void aNodeThatCannotWriteASnapshotFailsForGoodAndSaysWhy() throws IOException {
        try (TestCluster cluster = TestCluster.start(1)) {
            cluster.awaitLeader();
            Files.delete(StoredFiles.newest(cluster.dataDir("n1"), "applied").resolveSibling("sm"));

            Clusters.writeEntries(cluster, "n1", 1_000);

            eventually().until(() -> cluster.node("n1").problem().orElse("").contains("cannot write a snapshot"));
            assertThat(cluster.node("n1").leadership()).isEmpty();
        }
    }

    private static String openInAnotherProcess(Path directory) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process process = new ProcessBuilder(java, "-cp", classPath, OtherProcess.class.getName(), directory.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.onExit().join();
        return said;
    }
}
