package io.evenkeel;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.memberIds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.runtime.NodeBuilder;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JoinTest {
    @Test
    void aNewClusterDoesNotWaitForAnElectionTimeout() {
        // With this lease, Raft's timers would take longer than awaitLeader waits.
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "5m"))) {
            assertThat(cluster.awaitLeader().id()).isIn(cluster.ids());
        }
    }

    @Test
    void aNodeJoinsAfterTheStartOfTheLogHasBeenPurged() {
        try (TestCluster cluster = TestCluster.start(1)) {
            SetModeRequest entry = SetModeRequest.newBuilder().setMode("auto").build();
            cluster.awaitLeader();
            admin(
                    cluster,
                    "n1",
                    stub -> IntStream.range(0, 300)
                            .mapToObj(n -> stub.setMode(entry))
                            .toList());
            // A new term closes the first segment, and the next shutdown takes the snapshot that purges it.
            eventually().pollInSameThread().until(() -> {
                cluster.stop("n1");
                cluster.restart("n1");
                cluster.awaitLeader();
                admin(
                        cluster,
                        "n1",
                        stub -> IntStream.range(0, 100)
                                .mapToObj(n -> stub.setMode(entry))
                                .toList());
                return !holdsFirstSegment(cluster.dataDir("n1"));
            });

            cluster.restart("n2");

            eventually().until(() -> memberIds(cluster, "n2").equals(List.of("n1", "n2")));
        }
    }

    @Test
    void aJoinerThatCannotBeReachedIsToldSoAndDoesNotBlockTheNext() {
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("failover-timeout", "2s"))) {
            cluster.awaitLeader();
            eventually()
                    .until(() -> cluster.ids().stream()
                            .allMatch(id -> cluster.node(id).problem().isEmpty()));
            cluster.wipe("n3");
            cluster.cut("n1", "n3");
            cluster.cut("n2", "n3");
            cluster.awaitLeader();
            cluster.restart("n3");
            String unreachable = "cannot reach n3 at " + cluster.endpoint("n3");
            eventually().until(() -> cluster.node("n3").problem().orElse("").contains(unreachable));
            cluster.kill("n3");

            cluster.restart("n4");

            eventually().until(() -> memberIds(cluster, "n4").contains("n4"));
        }
    }

    /** A cluster of one, whose second node has been invited and has started Raft, and then hears no more. */
    private static TestCluster withAHalfAdmittedJoiner(AtomicBoolean deaf) throws InterruptedException {
        AtomicReference<Path> raft = new AtomicReference<>();
        AtomicInteger calls = new AtomicInteger();
        CountDownLatch refused = new CountDownLatch(1);
        TestCluster cluster = TestCluster.start(1, (id, node) -> {
            if (id.equals("n2")) {
                ((NodeBuilder) node).reachableFrom(caller -> {
                    // One more call gets through, in which the Raft leader may find that it is ready.
                    boolean hears = !deaf.get() || Files.notExists(raft.get()) || calls.incrementAndGet() == 1;
                    if (!hears) {
                        refused.countDown();
                    }
                    return hears;
                });
            }
        });
        raft.set(cluster.dataDir("n2").resolve("raft"));
        cluster.awaitLeader();
        cluster.restart("n2");
        assertThat(refused.await(1, TimeUnit.MINUTES)).isTrue();
        return cluster;
    }

    @Test
    void aJoinerWhoseClusterIsWipedHalfwayJoinsTheNextWithNoRestart() throws InterruptedException {
        AtomicBoolean deaf = new AtomicBoolean(true);
        try (TestCluster cluster = withAHalfAdmittedJoiner(deaf)) {
            eventually()
                    .until(() -> !Clusters.status(cluster, "n2").getCluster().isEmpty());
            cluster.wipe("n1");
            deaf.set(false);
            cluster.restart("n1");

            eventually().until(() -> cluster.node("n2").problem().isEmpty());
            assertThat(memberIds(cluster, "n2")).containsExactly("n1", "n2");
        }
    }

    @Test
    void aJoinerThatDiesHalfwayDoesNotBlockTheNext() throws InterruptedException {
        try (TestCluster cluster = withAHalfAdmittedJoiner(new AtomicBoolean(true))) {
            cluster.kill("n2");

            cluster.restart("n3");

            eventually().until(() -> memberIds(cluster, "n3").equals(List.of("n1", "n3")));
        }
    }

    private static boolean holdsFirstSegment(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.anyMatch(file -> file.getFileName().toString().matches("log_(0-\\d+|inprogress_0)"));
        }
    }
}
