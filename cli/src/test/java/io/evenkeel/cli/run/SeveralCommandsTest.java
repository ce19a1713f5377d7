package io.evenkeel.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import io.evenkeel.cli.CommandProcess;
import io.evenkeel.cli.Invocation;
import io.evenkeel.cli.demo.LoopbackMembers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class SeveralCommandsTest {
    private static final String NOTE_TURN = "echo $EVENKEEL_TOKEN $$ $PPID $0 >>\"$1/$EVENKEEL_JOB\"; exec sleep 120";
    private static final List<String> AS_FIRST_PROCESS =
            List.of("unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc");

    @TempDir
    private Path directory;

    private LoopbackMembers members;

    @BeforeEach
    void pickPorts() {
        members = new LoopbackMembers(directory);
    }

    @Test
    void eachJobHasItsOwnCommandWatchdogAndCostAndTheLossOfOneDisturbsNoOther() throws Exception {
        List<String> words = run("--job", "a,b", "--", "sh", "-c", NOTE_TURN, "first", directory.toString());
        words.addAll(List.of("--job", "c", "--", "sh", "-c", NOTE_TURN, "second", directory.toString()));
        words.add(1, "--set=failover-timeout=4s");
        try (CommandProcess node = new CommandProcess(directory, words.toArray())) {
            eventually(
                    () -> Stream.of("a", "b", "c").allMatch(job -> !turns(job).isEmpty()));
            List<String> a = turns("a").get(0);
            List<String> b = turns("b").get(0);
            List<String> c = turns("c").get(0);
            assertThat(List.of(a.get(3), b.get(3), c.get(3))).containsExactly("first", "first", "second");
            assertThat(List.of(a.get(2), b.get(2), c.get(2))).doesNotHaveDuplicates();

            eventually(() -> measuredJobs().containsAll(List.of("a", "b", "c")));

            RunCluster.signal("KILL", Long.parseLong(b.get(2)));

            eventually(() -> turns("b").size() == 2);
            assertThat(Long.parseLong(turns("b").get(1).get(0))).isGreaterThan(Long.parseLong(b.get(0)));
            assertThat(List.of(runs(a), runs(b), runs(c))).containsExactly(true, false, true);

            node.process().destroy();
            assertThat(node.code()).isZero();
            assertThat(List.of(a, turns("b").get(1), c)).noneMatch(SeveralCommandsTest::runs);
        }
    }

    @Test
    void asTheFirstProcessOfAContainerItReapsOrphans() throws Exception {
        assumeTrue(mayMakeNamespaces());
        String orphansOne =
                "cd \"$0\"; (sleep 0.2 & echo $! >orphan); while [ -e /proc/$(cat orphan) ]; do sleep 0.1; done;"
                        + " echo gone >reaped; exec sleep 120";
        ProcessBuilder builder =
                CommandProcess.builder(List.of(), run("--", "sh", "-c", orphansOne, directory.toString()));
        builder.command().addAll(0, AS_FIRST_PROCESS);
        Process node = builder.redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
        try {
            eventually(() -> Files.exists(directory.resolve("reaped")));
        } finally {
            node.children().forEach(ProcessHandle::destroyForcibly);
            node.onExit().join();
        }
    }

    private static boolean mayMakeNamespaces() throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", String.join(" ", AS_FIRST_PROCESS) + " true")
                        .start()
                        .waitFor()
                == 0;
    }

    private List<String> run(String... rest) throws IOException {
        List<String> words = new ArrayList<>(List.of("run"));
        words.addAll(members.flags("n1", List.of("n1")));
        words.addAll(List.of(rest));
        return words;
    }

    /** Each turn's token, pid, watchdog and command. */
    private List<List<String>> turns(String job) {
        try {
            return Files.readAllLines(directory.resolve(job)).stream()
                    .map(line -> List.of(line.split(" ", -1)))
                    .toList();
        } catch (IOException noneYet) {
            return List.of();
        }
    }

    private List<String> measuredJobs() {
        return Invocation.run("jobs", "--json", "--endpoints", members.address("n1"))
                .json()
                .getAsJsonArray("jobs")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .filter(job -> !job.get("cost").isJsonNull())
                .map(job -> job.get("name").getAsString())
                .toList();
    }

    private static boolean runs(List<String> turn) {
        return ProcessHandle.of(Long.parseLong(turn.get(1)))
                .filter(process -> !RunCluster.hasEnded(process))
                .isPresent();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(90)).until(condition);
    }
}
