package io.evenkeel.chaos.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A process that cannot outlive this JVM. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    private Child(Process process) {
        this.process = process;
    }

    /**
     * Starts a program.
     *
     * @param log where its standard error is appended
     * @param output hears each line of its standard output, on a thread of this child's own
     */
    public static Child start(List<String> command, Path log, Consumer<String> output) {
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Warden.SHARED.watch(process);
        Child child = new Child(process);
        Thread reader = new Thread(() -> child.read(output), "output-of-" + process.pid());
        reader.setDaemon(true);
        reader.start();
        return child;
    }

    /** Runs a tool to its end. */
    public static void run(List<String> command, Path log) throws IOException {
        if (start(command, log, line -> {}).exit().join() != 0) {
            throw new IOException(command.get(0) + " failed; see " + log);
        }
    }

    private void read(Consumer<String> output) {
        try {
            process.inputReader(StandardCharsets.UTF_8).lines().forEach(output);
            exit.complete(process.waitFor());
        } catch (InterruptedException | RuntimeException e) {
            exit.completeExceptionally(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    /** Returns once the kernel has the signal. Does nothing to a child that has ended. */
    public void signal(Signal signal) {
        Warden.SHARED.signal(signal, process);
    }

    /** Writes a line to its standard input, and says whether anyone was there to take it. */
    public synchronized boolean tell(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Its exit status, once the last line of its output has been heard. */
    public CompletableFuture<Integer> exit() {
        return exit;
    }

    /** Kills it and waits. {@link Process#destroyForcibly()} would throw away output that is still in the pipe. */
    @Override
    public void close() {
        signal(Signal.KILL);
        exit.join();
    }
}
