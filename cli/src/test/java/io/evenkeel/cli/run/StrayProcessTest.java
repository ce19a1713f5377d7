package io.evenkeel.cli.run;

import static io.evenkeel.cli.run.RunCluster.guardShell;
import static io.evenkeel.cli.run.RunCluster.signal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.run.RunCluster.Turn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a command has started runs on, wherever it has moved and whichever of its supervisors are lost. */
@EnabledOnOs(OS.LINUX)
class StrayProcessTest {
    // Well short of the time for which the workers sleep.
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "STOP node, KILL watchdog, KILL node",
                "KILL shell, KILL node",
                "STOP shell, KILL node",
                "STOP watchdog, KILL node",
                "STOP watchdog, KILL shell, KILL watchdog"
            })
    void anyOneOfNodeWatchdogAndShellEndsEveryProcess(String faults) throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.start(1);
            Turn turn = cluster.awaitTurnAfter(0);
            List<ProcessHandle> processes = cluster.commandProcesses();
            Map<String, Long> pids = Map.of(
                    "node", cluster.node("n1").pid(),
                    "watchdog", turn.watchdog(),
                    "shell", guardShell(turn).orElseThrow().pid());

            for (String fault : faults.split(", ", -1)) {
                String[] words = fault.split(" ", -1);
                signal(words[0], Objects.requireNonNull(pids.get(words[1])));
            }

            assertThat(processes).hasSize(RunCluster.PROCESSES);
            await().atMost(PATIENCE).until(() -> processes.stream().allMatch(RunCluster::hasEnded));
        }
    }

    @Test
    void lostShellIsReplacedWhileTheCommandRunsOn() throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.start(1);
            Turn turn = cluster.awaitTurnAfter(0);
            List<ProcessHandle> processes = cluster.commandProcesses();

            for (String signal : List.of("KILL", "STOP")) {
                ProcessHandle shell = guardShell(turn).orElseThrow();
                signal(signal, shell.pid());
                await().atMost(PATIENCE)
                        .until(() -> !shell.isAlive() && guardShell(turn).isPresent());
            }
            cluster.eventually(() -> cluster.lines("n1.log").stream()
                            .filter(line -> line.contains("replaced its guard shell"))
                            .count()
                    == 2);
            assertThat(processes).noneMatch(RunCluster::hasEnded);

            signal("STOP", cluster.node("n1").pid());
            signal("KILL", turn.watchdog());
            await().atMost(PATIENCE).until(() -> processes.stream().allMatch(RunCluster::hasEnded));
        }
    }

    /** The daemon forks and exits that many times, into a new session each time, while it is being looked for. */
    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void daemonIsStoppedBeforeTheCommandRunsAgain(int forks) throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            // The lock is held for as long as the daemon of an earlier turn lives.
            cluster.startAlone("sh", "-c", """
                    cd "$1"
                    exec 9>lock
                    flock -n 9 || echo "$EVENKEEL_TOKEN" >>overlaps
                    daemon='[ $1 = 0 ] && exec sleep 30; setsid sh -c "$0" "$0" $(($1 - 1)) &'
                    setsid sh -c "$daemon" "$daemon" $2 &
                    until [ "$(cut -d ' ' -f 6 /proc/$!/stat)" != $$ ]; do :; done 2>/dev/null
                    echo "$EVENKEEL_TOKEN" >>turns
                    """, "sh", directory.toString(), Integer.toString(forks));

            cluster.eventually(() -> cluster.lines("turns").size() >= 2);
            assertThat(cluster.lines("overlaps")).isEmpty();
        }
    }

    @Test
    void restartedNodeEndsWhatItsLastRunLeftAndSparesAnotherNodesCommand() throws Exception {
        try (RunCluster cluster = new RunCluster(Files.createDirectory(directory.resolve("ours")));
                RunCluster neighbour = new RunCluster(Files.createDirectory(directory.resolve("theirs")))) {
            cluster.start(1);
            Turn turn = cluster.awaitTurnAfter(0);
            List<ProcessHandle> strays = cluster.commandProcesses();
            List<ProcessHandle> supervisors = List.of(
                    ProcessHandle.of(turn.watchdog()).orElseThrow(),
                    guardShell(turn).orElseThrow(),
                    cluster.node("n1").toHandle());
            for (ProcessHandle supervisor : supervisors) {
                signal("STOP", supervisor.pid());
            }
            supervisors.forEach(ProcessHandle::destroyForcibly);
            neighbour.start(1);
            neighbour.awaitTurnAfter(0);
            List<ProcessHandle> others = neighbour.commandProcesses();
            assertThat(strays).noneMatch(RunCluster::hasEnded);

            cluster.start(1);
            cluster.awaitTurnAfter(turn.token());

            assertThat(cluster.lines("overlaps")).isEmpty();
            assertThat(others).hasSize(RunCluster.PROCESSES).noneMatch(RunCluster::hasEnded);
        }
    }

    @Test
    void variableThatNoShellWouldPassOnReachesTheCommand() throws Exception {
        try (RunCluster cluster = new RunCluster(directory)) {
            cluster.startAlone("env");

            cluster.eventually(() -> String.join("\n", cluster.lines("n1.log")).contains("the command has finished"));
            assertThat(cluster.lines("n1.log"))
                    .contains("app.mode=live")
                    .noneMatch(line -> line.startsWith("EVENKEEL_HIDDEN"));
        }
    }
}
