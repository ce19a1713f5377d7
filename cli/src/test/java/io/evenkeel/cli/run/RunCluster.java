package io.evenkeel.cli.run;

import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.CommandProcess;
import io.evenkeel.cli.demo.LoopbackMembers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.condition.OS;

/**
 * Real {@code evenkeel run} processes. Their command ignores SIGTERM and has children, one of them an orphan. On Linux
 * one more has a group of its own, one is a daemon with no parent, session or variable in common with it, and one has a
 * new session and new limits, as under {@code su}. The first thing that the command does is to write down any process of an earlier turn that still runs.
 */
final class RunCluster implements AutoCloseable {
    static final int PROCESSES = OS.LINUX.isCurrentOs() ? 8 : 4;

    private static final String COMMAND = """
            cd "$1"
            for pid in $(cat pids); do
                state=
                if [ -d /proc/self ]; then
                    read -r _ _ state _ <"/proc/$pid/stat"
                elif kill -0 "$pid"; then
                    state=S
                fi
                case $state in ''|Z|X) ;; *) echo "$EVENKEEL_TOKEN began while $pid ran" >>overlaps ;; esac
            done 2>/dev/null
            echo $$ >pids
            trap '' TERM
            (sleep 120 & echo $! >>pids)
            sh -c 'sleep 120 & echo $$ $! >>pids; wait' &
            if [ -d /proc/self ]; then
                worker='trap "" TERM; echo $$ >>pids; exec sleep 120'
                timeout 1h sh -c "$worker" &
                (env -i setsid sh -c "$worker" &)
                unmarked="{ ulimit -S -x unlimited || ulimit -S -w unlimited; } 2>/dev/null; $worker"
                sh -c 'echo $$ >>pids; setsid sh -c "$0" & wait' "$unmarked" &
            fi
            trap 'echo "$EVENKEEL_TOKEN" >>terminated' TERM
            until [ $(wc -w <pids) -eq $2 ]; do :; done
            echo "$EVENKEEL_TOKEN $EVENKEEL_ID $$ $PPID" >>turns
            wait; wait; wait
            """;

    record Turn(long token, String id, long pid, long watchdog) {}

    private final Path directory;
    private final LoopbackMembers members;
    private final Map<String, Process> nodes = new TreeMap<>();
    private final List<ProcessHandle> seen = new ArrayList<>();

    RunCluster(Path directory) throws IOException {
        this.directory = directory;
        this.members = new LoopbackMembers(directory);
        for (String file : List.of("pids", "turns", "overlaps", "terminated")) {
            Files.createFile(directory.resolve(file));
        }
    }

    void start(int size) throws IOException {
        List<String> ids = IntStream.rangeClosed(1, size).mapToObj(n -> "n" + n).toList();
        for (String id : ids) {
            launch(id, ids, "sh", "-c", COMMAND, "sh", directory.toString(), Integer.toString(PROCESSES));
        }
    }

    void startAlone(String... command) throws IOException {
        launch("n1", List.of("n1"), command);
    }

    /** The processes of the latest turn's command. */
    List<ProcessHandle> commandProcesses() throws IOException {
        return Stream.of(String.join(" ", lines("pids")).split(" ", -1))
                .filter(pid -> !pid.isEmpty())
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .toList();
    }

    /** The watchdog's other child. */
    static Optional<ProcessHandle> guardShell(Turn turn) {
        return ProcessHandle.of(turn.watchdog()).stream()
                .flatMap(ProcessHandle::children)
                .filter(child -> child.pid() != turn.pid())
                .findFirst();
    }

    /** A dead orphan that nobody has reaped still has a handle, but no command. */
    static boolean hasEnded(ProcessHandle process) {
        return process.info().command().isEmpty();
    }

    private void launch(String id, List<String> listed, String... command) throws IOException {
        List<String> words = new ArrayList<>(List.of("run"));
        words.addAll(members.flags(id, listed));
        words.addAll(List.of("--set", "drain-timeout=300ms", "--set", "load.source=process", "--"));
        words.addAll(List.of(command));
        ProcessBuilder node = CommandProcess.builder(List.of(), words).redirectErrorStream(true);
        // A watchdog that obeyed this would have two collectors, and not start.
        node.environment().put("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC");
        // A shell on the way to the command would drop this.
        node.environment().put("app.mode", "live");
        nodes.put(
                id, node.redirectOutput(directory.resolve(id + ".log").toFile()).start());
    }

    Process node(String id) {
        return nodes.get(id);
    }

    List<String> lines(String file) throws IOException {
        return Files.readAllLines(directory.resolve(file));
    }

    Turn awaitTurnAfter(long token) throws IOException {
        eventually(() -> !lines("turns").isEmpty() && lastTurn().token() > token);
        nodes.values().forEach(node -> node.descendants().forEach(seen::add));
        seen.addAll(commandProcesses());
        return lastTurn();
    }

    void eventually(Callable<Boolean> condition) throws IOException {
        try {
            await().atMost(Duration.ofSeconds(90))
                    .pollInterval(Duration.ofMillis(20))
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            List<String> logs = new ArrayList<>();
            for (String id : nodes.keySet()) {
                logs.addAll(lines(id + ".log"));
            }
            throw new AssertionError(String.join("\n", logs), e);
        }
    }

    static void signal(String name, long pid) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid)
                        .start()
                        .waitFor()
                != 0) {
            throw new AssertionError("there is no process " + pid);
        }
    }

    private Turn lastTurn() throws IOException {
        List<String> turns = lines("turns");
        String[] words = turns.get(turns.size() - 1).split(" ", -1);
        return new Turn(Long.parseLong(words[0]), words[1], Long.parseLong(words[2]), Long.parseLong(words[3]));
    }

    @Override
    public void close() {
        for (Process node : nodes.values()) {
            List<ProcessHandle> watchdogs = node.children().toList();
            node.destroyForcibly().onExit().join();
            watchdogs.forEach(ProcessHandle::destroyForcibly);
        }
        seen.forEach(ProcessHandle::destroyForcibly);
    }
}
