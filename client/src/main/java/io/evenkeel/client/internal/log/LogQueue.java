package io.evenkeel.client.internal.log;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes log lines in order on a thread of their own, since a logger can block: on a full pipe, or on the very disk that
 * has stalled. While it does, lines past a limit are counted and dropped.
 */
public final class LogQueue {
    static final int MAX_WAITING = 1_024;

    private final Executor newThread;
    private final LongConsumer tellDropped;
    private final Queue<Runnable> lines = new ArrayDeque<>();
    private boolean writing;
    private long dropped;

    /** @param tellDropped writes a line with the number that were dropped, once the others are written */
    public LogQueue(Executor newThread, LongConsumer tellDropped) {
        this.newThread = newThread;
        this.tellDropped = tellDropped;
    }

    /** For a queue that belongs to no node. */
    public static Executor daemonsNamed(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.start();
        };
    }

    public synchronized void add(Runnable line) {
        if (lines.size() >= MAX_WAITING) {
            dropped++;
            return;
        }
        lines.add(line);
        if (!writing) {
            newThread.execute(this::write);
            writing = true;
        }
    }

    /** Lines are rare, so the thread ends when it has none. */
    private void write() {
        for (Runnable line = next(); line != null; line = next()) {
            try {
                line.run();
            } catch (RuntimeException e) {
                // There is nowhere to report a logger that throws.
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        if (lines.isEmpty() && dropped > 0) {
            long count = dropped;
            dropped = 0;
            return () -> tellDropped.accept(count);
        }
        writing = !lines.isEmpty();
        return lines.poll();
    }
}
