package io.evenkeel.client.internal.log;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/**
 * Stands in for SLF4J's {@code LoggerFactory} in the published jars, where the build renames every use of that class to
 * this one. Ratis logs while it holds its locks, and Netty and gRPC on the event loop, so their lines are queued. They
 * also tell of every step and every peer that is down, which a node says better, so all but their errors count as debug.
 */
public final class LibraryLoggers {
    private static final String RENAMED = "io.evenkeel.shaded";

    private static final LogQueue QUEUE = new LogQueue(
            LogQueue.daemonsNamed("evenkeel-library-log"),
            count -> hostLogger(LibraryLoggers.class.getName())
                    .warn("{} lines of libraries were dropped while the logger blocked", count));

    // The JDK forgets a logger that nobody holds.
    private static final java.util.logging.Logger JDK_LOGGER = java.util.logging.Logger.getLogger(RENAMED);
    private static final Handler JDK_HANDLER = new QueuedHandler();

    private LibraryLoggers() {}

    public static Logger getLogger(Class<?> owner) {
        return getLogger(owner.getName());
    }

    /** Our own lines are left alone: a node has a queue for them, which it waits for as it closes. */
    public static Logger getLogger(String name) {
        Logger host = hostLogger(name);
        return name.startsWith("io.evenkeel.") && !name.startsWith(RENAMED) ? host : ofLibrary(host, QUEUE);
    }

    /** For our own code that belongs to no node. */
    public static Logger getQueuedLogger(Class<?> owner) {
        return proxy(new QueuedCalls(hostLogger(owner.getName()), QUEUE, Map.of()));
    }

    /** Never the host's own: if Netty found that the host has no logger, it would write to the JDK's log instead. */
    public static ILoggerFactory getILoggerFactory() {
        return LibraryLoggers::getLogger;
    }

    /** gRPC writes to the JDK's log. Only our renamed copy is touched, and the host's handlers still get its lines. */
    public static synchronized void queueJdkLog() {
        JDK_LOGGER.removeHandler(JDK_HANDLER);
        JDK_LOGGER.addHandler(JDK_HANDLER);
        JDK_LOGGER.setUseParentHandlers(false);
    }

    private static Logger hostLogger(String name) {
        try {
            // Not by its name, which the build would change here too.
            Class<?> factory = Class.forName(Logger.class.getName().concat("Factory"));
            return ((ILoggerFactory) factory.getMethod("getILoggerFactory").invoke(null)).getLogger(name);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("SLF4J cannot be loaded", e);
        }
    }

    static Logger ofLibrary(Logger host, LogQueue queue) {
        return proxy(new QueuedCalls(host, queue, Map.of("warn", "debug", "info", "debug", "debug", "trace")));
    }

    /** A proxy, since the host chooses between versions of the interface. */
    private static Logger proxy(QueuedCalls calls) {
        return (Logger) Proxy.newProxyInstance(Logger.class.getClassLoader(), new Class<?>[] {Logger.class}, calls);
    }

    private record QueuedCalls(Logger host, LogQueue queue, Map<String, String> lowered) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Exception {
            String name = method.getName();
            if (name.equals("isDebugEnabled")) {
                return isEnabled(lowered.getOrDefault("debug", "debug"));
            }
            if (arguments == null
                    || method.getReturnType() != void.class
                    || method.getParameterTypes()[0] != String.class) {
                return method.invoke(host, arguments);
            }
            String level = lowered.getOrDefault(name, name);
            if (isEnabled(level)) {
                // Formatted now, since the arguments go on changing.
                FormattingTuple line = MessageFormatter.arrayFormat(
                        (String) arguments[0],
                        method.isVarArgs()
                                ? (Object[]) arguments[1]
                                : Arrays.copyOfRange(arguments, 1, arguments.length));
                queue.add(() -> write(level, line));
            }
            return null;
        }

        private boolean isEnabled(String level) {
            return switch (level) {
                case "trace" -> host.isTraceEnabled();
                case "debug" -> host.isDebugEnabled();
                case "info" -> host.isInfoEnabled();
                case "warn" -> host.isWarnEnabled();
                default -> host.isErrorEnabled();
            };
        }

        private void write(String level, FormattingTuple line) {
            switch (level) {
                case "trace" -> host.trace(line.getMessage(), line.getThrowable());
                case "debug" -> host.debug(line.getMessage(), line.getThrowable());
                case "info" -> host.info(line.getMessage(), line.getThrowable());
                case "warn" -> host.warn(line.getMessage(), line.getThrowable());
                default -> host.error(line.getMessage(), line.getThrowable());
            }
        }
    }

    private static final class QueuedHandler extends Handler {
        @Override
        public void publish(LogRecord line) {
            if (line.getLevel().intValue() < Level.SEVERE.intValue() && !JDK_LOGGER.isLoggable(Level.FINE)) {
                return;
            }
            // Or the JDK would look for the caller on the queue's thread.
            line.setSourceClassName(line.getSourceClassName());
            QUEUE.add(() -> {
                for (var logger = JDK_LOGGER.getParent();
                        logger != null;
                        logger = logger.getUseParentHandlers() ? logger.getParent() : null) {
                    Arrays.stream(logger.getHandlers()).forEach(handler -> handler.publish(line));
                }
            });
        }

        // It holds nothing of its own to flush or close.

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
