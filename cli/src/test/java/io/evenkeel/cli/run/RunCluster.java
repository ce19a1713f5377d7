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
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Real {@code evenkeel run} processes. Their command ignores SIGTERM and has children, one of them an orphan. The first
 * thing that it does is to write down any process of an earlier turn that still runs.
 */
final class RunCluster implements AutoCloseable {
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
            trap 'echo "$EVENKEEL_TOKEN" >>terminated' TERM
            until [ $(wc -w <pids) -eq 4 ]; do :; done
            echo "$EVENKEEL_TOKEN $EVENKEEL_ID $$ $PPID" >>turns
            wait; wait; wait
            """;

    record Turn(long token, String id, long pid, long watchdog) {}

    private final Path directory;
    private final LoopbackMembers members;
    private final Map<String, Process> nodes = new TreeMap<>();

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
            launch(id, ids, "sh", "-c", COMMAND, "sh", directory.toString());
        }
    }

    void startAlone(String... command) throws IOException {
        launch("n1", List.of("n1"), command);
    }

    private void launch(String id, List<String> listed, String... command) throws IOException {
        List<String> words = new ArrayList<>(List.of("run"));
        words.addAll(members.flags(id, listed));
        words.addAll(List.of("--set", "drain-timeout=300ms", "--set", "load.source=process", "--"));
        words.addAll(List.of(command));
        ProcessBuilder node = CommandProcess.builder(List.of(), words).redirectErrorStream(true);
        // A watchdog that obeyed this would have two collectors, and not start.
        node.environment().put("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC");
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
    }
}
