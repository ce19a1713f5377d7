package io.evenkeel.cli.terminal;

import io.evenkeel.client.internal.log.LogQueue;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A daemon's standard error. Nobody who writes to it waits, so a full pipe holds up no lease and no shutdown. */
public final class QueuedOutput extends OutputStream {
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private final PrintStream target;
    private final LogQueue queue;

    public QueuedOutput(PrintStream target) {
        this.target = target;
        this.queue = new LogQueue(
                LogQueue.daemonsNamed("evenkeel-stderr"),
                count -> target.println("evenkeel: " + count + " writes were dropped while standard error blocked"));
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
        queue.add(() -> target.write(copy, 0, copy.length));
    }

    /** Gives what is queued a moment to be written. */
    @Override
    public void close() {
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        queue.add(() -> written.complete(true));
        written.completeOnTimeout(false, LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }
}
