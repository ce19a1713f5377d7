package io.evenkeel;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandaloneTest {
    @Test
    void leadsAloneWithoutTheClustersPortsOrDirectoryAndLeavesNoFiles(@TempDir Path dataDir) throws IOException {
        int port = FreePorts.next();
        List<Path> before = temporaryDirectories();
        Evenkeel.Builder builder = Evenkeel.builder()
                .id("n1")
                .members("n1=127.0.0.1:" + port + ",n2=127.0.0.1:" + FreePorts.next())
                .dataDir(dataDir)
                .set("http.bind", "127.0.0.1")
                .set("tls.dir", dataDir.resolve("absent").toString());

        List<Path> made;
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                Evenkeel first = builder.standalone().start();
                Evenkeel second = builder.start()) {
            await().atMost(60, SECONDS)
                    .until(() -> first.leadership().isPresent()
                            && second.leadership().isPresent());
            made = temporaryDirectories().stream()
                    .filter(directory -> !before.contains(directory))
                    .toList();

            assertThat(first.metrics())
                    .filteredOn(metric -> metric.name().equals("members"))
                    .extracting(Metric::value)
                    .containsExactly(1.0);
        }

        assertThat(dataDir).isEmptyDirectory();
        assertThat(made).hasSize(2).noneMatch(Files::exists);
    }

    private static List<Path> temporaryDirectories() throws IOException {
        String prefix = "evenkeel-standalone-" + ProcessHandle.current().pid() + "-";
        try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return all.filter(path -> path.getFileName().toString().startsWith(prefix))
                    .toList();
        }
    }
}
