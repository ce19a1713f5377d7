package io.evenkeel.internal.threads;

import io.evenkeel.client.internal.log.LogQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands a node's log lines to the host's logger, which can block, on a thread that nothing else needs. */
public final class Log {
    private final LogQueue lines;

    Log(Threads threads) {
        this.lines = new LogQueue(
                work -> threads.start("log", work),
                count -> LoggerFactory.getLogger(Log.class)
                        .warn("{} lines were dropped while the logger blocked", count));
    }

    public void debug(Logger logger, String format, Object... arguments) {
        lines.add(() -> logger.debug(format, arguments));
    }

    public void info(Logger logger, String format, Object... arguments) {
        lines.add(() -> logger.info(format, arguments));
    }

    public void warn(Logger logger, String format, Object... arguments) {
        lines.add(() -> logger.warn(format, arguments));
    }

    public void error(Logger logger, String format, Object... arguments) {
        lines.add(() -> logger.error(format, arguments));
    }
}
