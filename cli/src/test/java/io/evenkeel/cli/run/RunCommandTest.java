package io.evenkeel.cli.run;

import static io.evenkeel.cli.run.RunCluster.signal;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.cli.Invocation;
import io.evenkeel.cli.run.RunCluster.Turn;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class RunCommandTest {
    @TempDir
    private Path directory;

    /** One cluster meets each fault in turn, as starting one is what takes the time. */
    @Test
    void stubbornCommandAndItsChildrenAreGoneBeforeTheSuccessorStartsWhateverBefallsTheNode() throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.start(3);
            Turn turn = cluster.awaitTurnAfter(0);

            long frozen = cluster.node(turn.id()).pid();
            signal("STOP", frozen);
            turn = cluster.awaitTurnAfter(turn.token());
            signal("CONT", frozen);
            assertThat(cluster.lines("overlaps")).as("after a frozen node").isEmpty();

            signal("STOP", turn.watchdog());
            turn = cluster.awaitTurnAfter(turn.token());
            assertThat(cluster.lines("overlaps")).as("after a frozen watchdog").isEmpty();

            if (OS.LINUX.isCurrentOs()) {
                long node = cluster.node(turn.id()).pid();
                long watchdog = turn.watchdog();
                signal("STOP", node);
                signal("STOP", watchdog);
                turn = cluster.awaitTurnAfter(turn.token());
                signal("CONT", watchdog);
                signal("CONT", node);
                assertThat(cluster.lines("overlaps"))
                        .as("after both were frozen")
                        .isEmpty();
            }

            signal("KILL", turn.pid());
            turn = cluster.awaitTurnAfter(turn.token());
            assertThat(cluster.lines("overlaps"))
                    .as("after a command left its children")
                    .isEmpty();

            signal("KILL", cluster.node(turn.id()).pid());
            Turn last = cluster.awaitTurnAfter(turn.token());
            assertThat(cluster.lines("overlaps")).as("after a killed node").isEmpty();
            assertThat(cluster.lines("terminated")).contains(Long.toString(turn.token()));

            signal("STOP", cluster.node(last.id()).pid());
            signal("KILL", last.watchdog());
            cluster.eventually(() -> hasEnded(last.pid()));
        }
    }

    @Test
    void commandThatIgnoresSigtermIsKilledWhenTheDrainOverrunsAndTheNodeExitsZero() throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.start(1);
            Turn turn = cluster.awaitTurnAfter(0);

            signal("TERM", turn.watchdog());
            signal("TERM", cluster.node("n1").pid());

            assertThat(cluster.node("n1").waitFor()).isZero();
            assertThat(cluster.lines("terminated")).containsExactly(Long.toString(turn.token()));
            assertThat(cluster.lines("n1.log")).anyMatch(line -> line.contains("did not stop within drain-timeout"));
            assertThat(String.join(" ", cluster.lines("pids")).split(" ", -1))
                    .hasSize(RunCluster.PROCESSES)
                    .allMatch(pid -> hasEnded(Long.parseLong(pid)));
        }
    }

    @Test
    void commandHasTheNodesStreamsAndEnvironmentAndItsExitResigns() throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.startAlone(
                    "sh", "-c", "read -r code; echo \"got $code $1 $JAVA_TOOL_OPTIONS\"; exit $code", "sh", "a  $b");
            cluster.node("n1").outputWriter().append("3\n0\n").flush();

            cluster.eventually(() -> String.join("\n", cluster.lines("n1.log")).contains("the command has finished"));
            assertThat(String.join("\n", cluster.lines("n1.log")))
                    .containsSubsequence("got 3 a  $b -XX:+UseParallelGC", "work_failed", "got 0")
                    .contains("the command exited with code 3");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "no-such-program | no such program on the PATH",
                "./no-such-file | no such file",
                "./pom.xml | it is not executable",
                "/ | it is a directory",
                "sleep 5 | a word of its own"
            })
    void commandThatCannotRunIsRefusedBeforeTheNodeStarts(String program, String cause) {
        Path data = directory.resolve("data");
        Invocation run =
                Invocation.run("run", "--id=n1", "--members=n1=127.0.0.1:7400", "--data-dir", data, program, "--help");

        assertThat(run.err()).hasLineCount(1).contains(program, cause);
        assertThat(run.code()).isEqualTo(2);
        assertThat(data).doesNotExist();
    }

    private static boolean hasEnded(long pid) {
        return ProcessHandle.of(pid).map(RunCluster::hasEnded).orElse(true);
    }
}
