package io.evenkeel.chaos.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class ChildTest {
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

    @TempDir
    Path directory;

    /** Prints the clock, then the id of a child that it has frozen. */
    public static final class Harness {
        public static void main(String[] arguments) {
            System.out.println(System.nanoTime());
            Child frozen = Child.start(List.of("sleep", "600"), Path.of(arguments[0]), line -> {});
            frozen.signal(Signal.STOP);
            System.out.println(frozen.pid());
            frozen.exit().join();
        }
    }

    private Child startHarness() {
        Path log = directory.resolve("log");
        return Child.start(Jvm.command(List.of(), Harness.class, List.of(log.toString())), log, lines::add);
    }

    @Test
    void jvmsShareOneMonotonicClock() throws Exception {
        long before = System.nanoTime();
        try (Child ignored = startHarness()) {
            assertThat(Long.parseLong(lines.take())).isBetween(before, System.nanoTime());
            lines.take();
        }
    }

    @Test
    void aFrozenChildDiesWithAHarnessThatIsKilled() throws Exception {
        ProcessHandle frozen;
        try (Child ignored = startHarness()) {
            lines.take();
            frozen = ProcessHandle.of(Long.parseLong(lines.take())).orElseThrow();
            assertThat(frozen.info().command()).isPresent();
        }
        // An orphan that nobody reaps still has its id, but no program.
        await().until(() -> frozen.info().command().isEmpty());
    }

    @Test
    void whatAChildWroteBeforeItWasKilledIsHeard() {
        List<String> command = List.of("sh", "-c", "seq 5000; kill -9 $$");

        assertThat(Child.start(command, directory.resolve("log"), lines::add)
                        .exit()
                        .join())
                .isEqualTo(137);
        assertThat(lines).hasSize(5000);
    }

    @Test
    void nodesGetTheFlagsOfTheLauncher() throws Exception {
        List<String> words = Files.readAllLines(Path.of("../evenkeel")).stream()
                .filter(line -> line.startsWith("flags=") || line.contains("serve | run)"))
                .flatMap(line -> Stream.of(line.split("[\\s'\"]+")))
                .toList();

        assertThat(words.stream().filter(word -> word.startsWith("-X"))).containsExactlyElementsOf(Jvm.FLAGS);
    }
}
