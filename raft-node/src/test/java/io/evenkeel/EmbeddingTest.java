package io.evenkeel;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.codahale.metrics.MetricRegistry;
import com.sun.management.UnixOperatingSystemMXBean;
import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node is a guest in someone else's JVM. */
class EmbeddingTest {
    private static final int SIDE_BY_SIDE = 20;

    @TempDir
    Path directory;

    @Test
    void twoHundredStartsAndClosesLeaveNoThreadSocketFileOrHeapBehind() throws Exception {
        Thread.UncaughtExceptionHandler hosts = Thread.getDefaultUncaughtExceptionHandler();
        List<Throwable> uncaught = new CopyOnWriteArrayList<>();
        Thread.UncaughtExceptionHandler handler = (thread, failure) -> uncaught.add(failure);
        Thread.setDefaultUncaughtExceptionHandler(handler);
        try {
            Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
            MetricRegistry registry = new MetricRegistry();
            List<WeakReference<Object>> closed = new CopyOnWriteArrayList<>();
            // The first round loads classes and opens jars, which stay.
            startAndClose(1, registry, closed);
            long filesBefore = openFiles();
            long heapBefore = heapInUse();

            startAndClose(200 / SIDE_BY_SIDE - 1, registry, closed);

            eventually()
                    .untilAsserted(() -> assertThat(threadsSince(threadsBefore)).isEmpty());
            eventually().untilAsserted(() -> assertThat(openFiles()).isLessThanOrEqualTo(filesBefore));
            eventually().untilAsserted(() -> {
                assertThat(heapInUse() - heapBefore).isLessThan(2 << 20);
                assertThat(closed).hasSize(200).allMatch(node -> node.refersTo(null));
            });
            assertThat(registry.getNames()).isEmpty();
            assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(handler);
            assertThat(uncaught).isEmpty();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(hosts);
        }
    }

    @Test
    void aRestartedNodeHasOnlyDaemonThreadsAndLeavesTheCallersInterruptAlone() {
        Evenkeel.Builder builder = Evenkeel.builder()
                .id("n1")
                .members("n1=127.0.0.1:" + FreePorts.next())
                .dataDir(directory);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        for (int life = 0; life < 2; life++) {
            Thread.currentThread().interrupt();
            try (Evenkeel node = builder.start()) {
                assertThat(Thread.interrupted()).isTrue();
                eventually().until(() -> node.leadership().isPresent());
                // A close starts Netty's JVM-wide executor, which is no daemon but ends after an idle second.
                eventually()
                        .untilAsserted(
                                () -> assertThat(Thread.getAllStackTraces().keySet())
                                        .filteredOn(thread -> !before.contains(thread)
                                                && !thread.getName().startsWith("awaitility"))
                                        .allMatch(Thread::isDaemon));
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aBusyPortIsNamedAndLeavesTheNodeFreeToStartLater() throws IOException {
        int port = FreePorts.next();
        Evenkeel.Builder builder = Evenkeel.builder()
                .id("n1")
                .members("n1=127.0.0.1:" + port)
                .dataDir(directory)
                .set("http.bind", "127.0.0.1");
        for (int offset = 0; offset < 3; offset++) {
            try (ServerSocket taken = new ServerSocket(port + offset, 1, InetAddress.getLoopbackAddress())) {
                assertThatThrownBy(builder::start)
                        .isInstanceOf(EvenkeelException.class)
                        .hasMessageStartingWith("cannot listen on 127.0.0.1:" + taken.getLocalPort())
                        .hasMessageContaining("in use");
            }
        }
        try (Evenkeel node = builder.start()) {
            eventually().until(() -> node.leadership().isPresent());
        }
    }

    @Test
    void aNodeSaysWhomItWaitsForUntilEveryFounderIsThere() {
        String members = "n1=127.0.0.1:%d,n2=127.0.0.1:%d,n3=127.0.0.1:%d"
                .formatted(FreePorts.next(), FreePorts.next(), FreePorts.next());
        Function<String, Evenkeel> start = id -> Evenkeel.builder()
                .id(id)
                .members(members)
                .dataDir(directory.resolve(id))
                .set("min-token", "5000000000000")
                .start();
        try (Evenkeel n1 = start.apply("n1");
                Evenkeel n2 = start.apply("n2")) {
            eventually().until(() -> n1.problem().orElse("").startsWith("waiting for n3 "));
            assertThat(n2.leader()).isEmpty();
            try (Evenkeel n3 = start.apply("n3")) {
                eventually().until(() -> n3.leader().isPresent());
                assertThat(n3.leader().orElseThrow().token()).isEqualTo(5_000_000_000_000L);
            }
        }
    }

    /** Side by side, since Ratis takes up to a second over each close. */
    private void startAndClose(int rounds, MetricRegistry registry, List<WeakReference<Object>> closed)
            throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(SIDE_BY_SIDE);
        try {
            List<Callable<Boolean>> lives = IntStream.range(0, rounds * SIDE_BY_SIDE)
                    .<Callable<Boolean>>mapToObj(life -> () -> closed.add(liveOnce("life" + life, registry)))
                    .toList();
            for (Future<Boolean> life : pool.invokeAll(lives)) {
                life.get();
            }
        } finally {
            pool.shutdown();
        }
    }

    private WeakReference<Object> liveOnce(String id, MetricRegistry registry)
            throws IOException, InterruptedException {
        Path data = Files.createTempDirectory(directory, id);
        CountDownLatch led = new CountDownLatch(1);
        try (Evenkeel node = Evenkeel.builder()
                .id(id)
                .members(id + "=127.0.0.1:" + FreePorts.next())
                .dataDir(data)
                .set("http.bind", "127.0.0.1")
                .metrics(registry)
                .eligibleWhen(() -> true)
                .listener(new LeadershipListener() {})
                .whileLeader(leadership -> {
                    led.countDown();
                    new CountDownLatch(1).await();
                })
                .start()) {
            assertThat(led.await(60, TimeUnit.SECONDS)).isTrue();
            return new WeakReference<>(node);
        }
    }

    /** Leaves out the JDK's common pool, and the eight timers that Ratis shares across a JVM and cannot end. */
    private static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.matches("timer[0-7]|ForkJoinPool.commonPool.*|awaitility.*"))
                .toList();
    }

    private static long openFiles() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
