package io.evenkeel.internal.threads;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a node's log lines to the host's logger on a thread of their own, since a logger can block: on a full pipe, or
 * on the very disk that has stalled. While it does, lines past a limit are counted and dropped.
 */
public final class Log {
    private static final int MAX_WAITING = 256;

    private final Threads threads;
    private final Queue<Runnable> lines = new ArrayDeque<>();
    private boolean writing;
    private long dropped;

    Log(Threads threads) {
        this.threads = threads;
    }

    public void debug(Logger logger, String format, Object... arguments) {
        add(() -> logger.debug(format, arguments));
    }

    public void info(Logger logger, String format, Object... arguments) {
        add(() -> logger.info(format, arguments));
    }

    public void warn(Logger logger, String format, Object... arguments) {
        add(() -> logger.warn(format, arguments));
    }

    public void error(Logger logger, String format, Object... arguments) {
        add(() -> logger.error(format, arguments));
    }

    private synchronized void add(Runnable line) {
        if (lines.size() >= MAX_WAITING) {
            dropped++;
            return;
        }
        lines.add(line);
        if (!writing) {
            writing = true;
            threads.start("log", this::write);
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
            return () ->
                    LoggerFactory.getLogger(Log.class).warn("{} lines were dropped while the logger blocked", count);
        }
        writing = !lines.isEmpty();
        return lines.poll();
    }
}
