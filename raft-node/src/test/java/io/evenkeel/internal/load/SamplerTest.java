package io.evenkeel.internal.load;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.evenkeel.LoadSource;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.settings.SettingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    private static final Duration AMPLE = Duration.ofSeconds(30);

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, -0.1, 100.1, Double.POSITIVE_INFINITY})
    void aLoadOutOfRangeIsMissing(double load) throws Exception {
        Sample sample = sampleOnce(Map.of(), () -> load, Map.of());
        assertThat(sample.hasLoad()).isFalse();
        assertThat(sample.getProblem()).isEqualTo("the load source gave " + load + "; a load is 0 to 100");
    }

    @Test
    void aSourceThatThrowsCostsOneSampleAndIsQuotedOnOneShortLine() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        LoadSource source = () -> {
            if (calls.getAndIncrement() == 0) {
                throw new AssertionError("pool\nclosed" + "!".repeat(5000));
            }
            return 42;
        };
        try (Sampler sampler = new Sampler(config(Map.of()), source, Map.of(), new Threads("sampled"))) {
            assertThat(read(sampler, AMPLE).getProblem())
                    .startsWith("the load source threw java.lang.AssertionError: pool")
                    .doesNotContain("\n")
                    .hasSizeLessThanOrEqualTo(200);
            assertThat(read(sampler, AMPLE))
                    .isEqualTo(
                            Sample.newBuilder().setNode("sampled").setLoad(42).build());
        }
    }

    @Test
    void aStuckSourceIsAskedOnceHoldsOneThreadAndIsUsedAgainWhenItReturns() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger calls = new AtomicInteger();
        LoadSource stuck = () -> {
            int call = calls.incrementAndGet();
            release.await();
            return call;
        };
        try (Sampler sampler = new Sampler(config(Map.of()), stuck, Map.of(), new Threads("sampled"))) {
            List<Sample> first = new CopyOnWriteArrayList<>();
            sampler.read(Duration.ofMillis(20), first::add);
            await().until(() -> !first.isEmpty());
            for (int i = 0; i < 100; i++) {
                assertThat(read(sampler, AMPLE).getProblem()).startsWith("the load source has not answered for");
            }
            assertThat(samplerThreads()).hasSize(2);

            release.countDown();
            assertThat(await().until(() -> read(sampler, AMPLE), Sample::hasLoad)
                            .getLoad())
                    .isEqualTo(2);
            assertThat(first).extracting(Sample::getProblem).containsExactly("the load source took longer than 20ms");
        }
    }

    @Test
    void closingAnswersWhoeverWaitsAndLeavesNoThread() throws Exception {
        LoadSource stuck = () -> {
            new CountDownLatch(1).await();
            return 0;
        };
        List<Sample> answers = new CopyOnWriteArrayList<>();
        Sampler sampler = new Sampler(config(Map.of()), stuck, Map.of(), new Threads("sampled"));
        sampler.read(AMPLE, answers::add);
        sampler.close();
        sampler.read(AMPLE, answers::add);
        await().until(() -> samplerThreads().isEmpty());
        assertThat(answers)
                .extracting(Sample::getProblem)
                .containsExactly("the node is closing", "the node is closing");
    }

    @Test
    void theCostOfLeadingRidesAlongWhileItIsSetAndSound() throws Exception {
        try (Sampler sampler = new Sampler(config(Map.of()), () -> 60, Map.of(), new Threads("sampled"))) {
            sampler.costIs("default", () -> 25);
            assertThat(read(sampler, AMPLE).getLeaderCost()).isEqualTo(25);
            sampler.costIs("default", () -> Double.NaN);
            assertThat(read(sampler, AMPLE)).matches(sample -> sample.getLoad() == 60 && !sample.hasLeaderCost());
            sampler.forgetCost("default");
            assertThat(read(sampler, AMPLE).hasLeaderCost()).isFalse();
        }
    }

    @Test
    void weightsGiveAMeanAndWithoutThemTheBottleneckCounts() throws Exception {
        Map<String, LoadSource> gauges = Map.of("Queue_Depth", () -> 80, "cpu", () -> 20, "spare", () -> 99);
        Map<String, String> weights =
                Map.of("load.weights.queue_depth", "3", "load.weights.cpu", "1", "load.weights.io", "0");
        assertThat(sampleOnce(weights, null, gauges).getLoad()).isEqualTo(65);
        assertThat(sampleOnce(Map.of(), () -> 10, gauges).getLoad()).isEqualTo(99);
    }

    @Test
    void oneBadGaugeMakesTheSampleMissingAndIsNamed() throws Exception {
        Map<String, String> weights = Map.of("load.weights.a", "1", "load.weights.b", "1");
        assertThat(sampleOnce(weights, null, Map.of("a", () -> 5, "b", () -> 250))
                        .getProblem())
                .isEqualTo("gauge b gave 250.0; a load is 0 to 100");
    }

    @Test
    void aWeightThatCouldNeverCountIsRefused() {
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> sampleOnce(Map.of("load.weights.disk", "1"), null, Map.of("queue", () -> 1)))
                .withMessage("load.weights.disk: there is no such signal; use connections, cpu, io, memory, queue");
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> sampleOnce(Map.of("load.weights.cpu", "1"), () -> 1, Map.of()))
                .withMessageContaining("has no effect");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"42.5", "42.5\n", "\uFEFF 42.50\r\n\r\n", "42,5", "42.5%", "42,5\u00a0%", "\"42.5\"", "4.25e1"})
    void aLoadFileIsReadAsPeopleAndScriptsWriteIt(String text) throws Exception {
        Path file = Files.writeString(dir.resolve("load"), text);
        assertThat(sampleFile(file).getLoad()).isEqualTo(42.5);
    }

    @ParameterizedTest
    @CsvSource({
        "'', is empty",
        "busy, should hold one number",
        "'1 2', should hold one number",
        "NaN, should hold one number",
        "420, load.file gave 420.0"
    })
    void aBadLoadFileIsMissingAndSaysWhy(String text, String cause) throws Exception {
        Sample sample = sampleFile(Files.writeString(dir.resolve("load"), text));
        assertThat(sample.hasLoad()).isFalse();
        assertThat(sample.getProblem()).contains(cause);
    }

    @Test
    void anAbsentOrHugeLoadFileIsMissing() throws Exception {
        assertThat(sampleFile(dir.resolve("load")).getProblem()).endsWith("does not exist");
        assertThat(sampleFile(Files.writeString(dir.resolve("load"), "0".repeat(2000)))
                        .getProblem())
                .contains("is larger than");
    }

    @Test
    void cpuTimeIsNoCostWhereTheLoadIsOnAnotherScale() throws Exception {
        Map<String, LoadSource> gauges = Map.of("queue", () -> 1);
        assertThat(cpuWeight(Map.of(), null, gauges)).isEqualTo(1);
        assertThat(cpuWeight(Map.of(), () -> 1, gauges)).isZero();
        assertThat(cpuWeight(Map.of("load.file", "load"), null, gauges)).isZero();
        Map<String, String> weights = Map.of("load.weights.cpu", "3", "load.weights.queue", "1");
        assertThat(cpuWeight(weights, null, gauges)).isEqualTo(0.75);
        assertThat(cpuWeight(weights, null, Map.of("queue", () -> 1, "cpu", () -> 1)))
                .isZero();
    }

    @Test
    void cpuTimeOfACommandIsNoCostBesideALoadFile() throws Exception {
        Path file = Files.writeString(dir.resolve("load"), "40");
        NodeConfig config = config(Map.of("load.file", file.toString()));
        try (Sampler sampler = new Sampler(config, null, Map.of(), new Threads("sampled"))) {
            sampler.costIsProcess("default", ProcessHandle.current().pid());

            await().during(Duration.ofMillis(300))
                    .until(() -> !read(sampler, AMPLE).hasLeaderCost());
        }
    }

    private static double cpuWeight(Map<String, String> settings, LoadSource own, Map<String, LoadSource> gauges) {
        NodeConfig config = config(settings);
        return new Signals(config, Machine.current(config)).cpuWeight(own, gauges);
    }

    @Test
    void thisMachineGivesALoad() {
        try (Sampler sampler = new Sampler(config(Map.of()), null, Map.of(), new Threads("sampled"))) {
            await().atMost(AMPLE)
                    .untilAsserted(
                            () -> assertThat(read(sampler, AMPLE).getProblem()).isEmpty());
        }
    }

    private Sample sampleFile(Path file) throws Exception {
        return sampleOnce(Map.of("load.file", file.toString()), null, Map.of());
    }

    private static Sample sampleOnce(Map<String, String> settings, LoadSource own, Map<String, LoadSource> gauges)
            throws Exception {
        try (Sampler sampler = new Sampler(config(settings), own, gauges, new Threads("sampled"))) {
            return read(sampler, AMPLE);
        }
    }

    private static Sample read(Sampler sampler, Duration patience) throws Exception {
        CompletableFuture<Sample> result = new CompletableFuture<>();
        sampler.read(patience, result::complete);
        return result.get(60, SECONDS);
    }

    private static List<Thread> samplerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("evenkeel-sampled-"))
                .toList();
    }

    private static NodeConfig config(Map<String, String> settings) {
        Map<String, String> values = new HashMap<>(settings);
        values.putAll(Map.of("id", "sampled", "members", "sampled=127.0.0.1:7400", "data-dir", "unused"));
        return NodeConfig.of(values);
    }
}
