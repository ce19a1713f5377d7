package io.evenkeel;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.internal.runtime.Node;
import io.evenkeel.internal.transport.FreePorts;
import io.evenkeel.testing.TestCluster;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CostOfLeadingTest {
    private static final Duration TASK = Duration.ofMillis(30);

    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private final AtomicBoolean busy = new AtomicBoolean(true);
    private final WorkMeter meter = new WorkMeter();

    @TempDir
    Path dataDir;

    @AfterEach
    void stopWorking() {
        busy.set(false);
        pool.shutdownNow();
    }

    @Test
    void worksOwnThreadIsMeasuredByDefaultAndNoOther() {
        LeaderWork batch = leadership -> {
            spin(busy);
            Thread.sleep(Long.MAX_VALUE);
        };
        try (Evenkeel node = alone().whileLeader(batch).start()) {
            eventually().until(() -> cost(node) > 50);
            busy.set(false);
            pool.execute(() -> spin(new AtomicBoolean(true)));
            eventually()
                    .until(() -> cost(node) == 0
                            && ((Node) node).status().getMembers(0).getSample() > 50);
        }
    }

    @Test
    void applicationsExecutorIsMeasured() {
        try (Evenkeel node = alone().leaderCost(meter).start()) {
            meter.executor(pool).execute(() -> spin(busy));
            eventually().until(() -> cost(node) > 50);
        }
    }

    @Test
    void applicationsFigureIsTheCost() {
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.leaderCost(() -> 7))) {
            eventually().until(() -> cost(cluster.node("n1")) == 7);
        }
    }

    @Test
    void eachNamedJobHasItsOwnCost() {
        try (Evenkeel node = alone().whileLeader("busy", leadership -> spin(busy))
                .whileLeader("idle", leadership -> Thread.sleep(Long.MAX_VALUE))
                .offer("pooled", job -> job.cost(meter))
                .offer("stated", job -> job.cost(() -> 7))
                .set("jobs", "unmeasured")
                .start()) {
            meter.executor(pool).execute(() -> spin(busy));

            eventually()
                    .until(() -> Clusters.job(node, "busy").getCost() > 10
                            && Clusters.job(node, "pooled").getCost() > 10
                            && Clusters.job(node, "stated").getCost() > 0);
            assertThat(Clusters.job(node, "stated").getCost()).isCloseTo(7, within(0.5));
            assertThat(Clusters.job(node, "idle").getCost())
                    .isLessThan(Clusters.job(node, "busy").getCost());
            assertThat(Clusters.job(node, "unmeasured").hasCost()).isFalse();
        }
    }

    @Test
    void meterCountsItsOwnTasksOnceAndNotThePoolsOthers() {
        CompletableFuture.runAsync(meter.task(() -> useCpu(TASK)), meter.executor(pool))
                .join();
        CompletableFuture.runAsync(() -> {}, pool).join();
        Duration counted = meter.cpuTime();
        assertThat(counted)
                .isGreaterThanOrEqualTo(TASK)
                .isLessThanOrEqualTo(CompletableFuture.supplyAsync(CostOfLeadingTest::threadCpu, pool)
                        .join());

        CompletableFuture.runAsync(() -> useCpu(TASK), pool).join();
        assertThat(meter.cpuTime()).isEqualTo(counted);
    }

    /** So small an allowance that a busy thread fills it on a loaded machine too. */
    private Evenkeel.Builder alone() {
        return Evenkeel.builder()
                .id("n1")
                .members("n1=127.0.0.1:" + FreePorts.next())
                .dataDir(dataDir)
                .set("policy.cycle", "100ms")
                .set("load.source", "process")
                .set("load.cores", "0.01");
    }

    private static double cost(Evenkeel node) {
        return ((Node) node).status().getFiguresOrDefault("leader_cost", 0);
    }

    /** A tenth of a core at most, which is ten times the allowance. */
    private static void spin(AtomicBoolean wanted) {
        while (wanted.get() && !Thread.currentThread().isInterrupted()) {
            useCpu(Duration.ofMillis(2));
            LockSupport.parkNanos(Duration.ofMillis(18).toNanos());
        }
    }

    private static void useCpu(Duration time) {
        Duration until = threadCpu().plus(time);
        while (threadCpu().compareTo(until) < 0) {
            Thread.onSpinWait();
        }
    }

    private static Duration threadCpu() {
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }
}
