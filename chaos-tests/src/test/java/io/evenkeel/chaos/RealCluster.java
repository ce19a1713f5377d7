package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.cluster.Cluster;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.proto.v1.ClusterStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One cluster at default settings for all the tests of a class, since JVMs are slow to start. Each leaves it whole. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the proxies need all of 127/8")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RealCluster {
    private final int size;
    private Path directory;
    Cluster cluster;
    Waits waits;

    RealCluster(int size) {
        this.size = size;
    }

    static Path evidenceFor(Class<?> test) throws IOException {
        Path parent = Files.createDirectories(Path.of("target", "chaos").toAbsolutePath());
        Path directory = Files.createTempDirectory(parent, test.getSimpleName() + "-");
        System.out.println("logs and timeline: " + directory);
        return directory;
    }

    @BeforeAll
    void start() throws Exception {
        directory = evidenceFor(getClass());
        cluster = new Cluster(size, Map.of(), directory);
        waits = cluster.waits();
        cluster.start(cluster.members());
    }

    @BeforeEach
    void note(TestInfo test) {
        cluster.journal().add(Kind.NOTE, 0, "TEST " + test.getDisplayName());
    }

    @AfterEach
    void judge() throws IOException {
        assertThat(cluster.judge().untimedViolations()).as("see %s", directory).isEmpty();
    }

    @AfterAll
    void stop() throws IOException {
        cluster.close();
    }

    List<String> followersOf(Event write) {
        return cluster.members().stream()
                .filter(id -> !id.equals(write.source()))
                .toList();
    }

    ClusterStatus statusOf(String id) {
        return cluster.admin(id, Waits.PATIENCE).status();
    }
}
