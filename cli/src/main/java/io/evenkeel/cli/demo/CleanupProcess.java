package io.evenkeel.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.internal.disk.Disk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * A small process that makes the demo's directory and reads the pids of its nodes. When its input ends, which not even
 * kill -9 of the demo can prevent, or when it is signalled, it kills the nodes and deletes the directory.
 */
public final class CleanupProcess {
    static final String MADE = "made ";

    // An orphan that nobody reaps looks alive for ever.
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private CleanupProcess() {}

    public static void main(String[] args) throws IOException {
        List<ProcessHandle> nodes = new CopyOnWriteArrayList<>();
        Path directory = Files.createTempDirectory("evenkeel-demo-").toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> clear(nodes, directory), "evenkeel-demo-cleanup"));
        new PrintStream(System.out, true, UTF_8).println(MADE + directory);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(nodes::add));
    }

    private static void clear(List<ProcessHandle> nodes, Path directory) {
        nodes.forEach(ProcessHandle::destroyForcibly);
        long deadlineNanos = System.nanoTime() + MAX_WAIT.toNanos();
        while (nodes.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadlineNanos < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        try {
            Disk.deleteTree(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
