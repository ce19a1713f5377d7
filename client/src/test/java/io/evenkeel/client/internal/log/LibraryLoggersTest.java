package io.evenkeel.client.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.Level;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.SubstituteLogger;

class LibraryLoggersTest {
    private final Queue<SubstituteLoggingEvent> written = new ArrayDeque<>();
    private final List<Runnable> writers = new ArrayList<>();
    private final List<Long> dropped = new ArrayList<>();
    private final Logger logger = LibraryLoggers.ofLibrary(
            new EventRecordingLogger(new SubstituteLogger("host", written, false), written),
            new LogQueue(writers::add, dropped::add));

    @Test
    void aLineIsWrittenLaterAsItWasWhenItWasLogged() {
        StringBuilder state = new StringBuilder("follower");
        IOException cause = new IOException();

        logger.error("{} in term {}", state, 2, cause);
        state.append(" no longer");
        assertThat(written).isEmpty();
        writers.forEach(Runnable::run);

        assertThat(written).singleElement().satisfies(line -> {
            assertThat(line.getLevel()).isEqualTo(Level.ERROR);
            assertThat(line.getMessage()).isEqualTo("follower in term 2");
            assertThat(line.getThrowable()).isSameAs(cause);
        });
    }

    @Test
    void whatALibraryCallsNewsOrAWarningIsOnlyForDebugging() {
        logger.debug("a detail");
        logger.info("changes role");
        logger.warn("a peer is down");
        logger.error("a bug");

        writers.forEach(Runnable::run);

        assertThat(written)
                .extracting(SubstituteLoggingEvent::getLevel)
                .containsExactly(Level.TRACE, Level.DEBUG, Level.DEBUG, Level.ERROR);
    }

    /** Netty goes to the JDK's log, unqueued and at any level, if it sees that the host has no logger. */
    @Test
    void libraryIsNeverShownTheHostsOwnFactory() {
        assertThat(LibraryLoggers.getILoggerFactory().getLogger("org.apache.ratis"))
                .isNotSameAs(LoggerFactory.getLogger("org.apache.ratis"));
    }

    @Test
    void linesPastTheLimitAreDroppedAndCounted() {
        for (int line = 0; line < LogQueue.MAX_WAITING + 3; line++) {
            logger.info("line {}", line);
        }
        writers.forEach(Runnable::run);

        assertThat(written).hasSize(LogQueue.MAX_WAITING);
        assertThat(dropped).containsExactly(3L);
    }

    @Test
    void theHostsHandlersHearOnlyTheErrorsOfOurGrpcAndOnAnotherThread() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        CompletableFuture<Thread> heardOn = new CompletableFuture<>();
        Handler host = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                if (line.getLoggerName().startsWith("io.evenkeel.shaded")) {
                    heard.add(line.getMessage());
                    heardOn.complete(Thread.currentThread());
                }
            }
        };
        java.util.logging.Logger root = java.util.logging.Logger.getLogger("");
        root.addHandler(host);
        try {
            LibraryLoggers.queueJdkLog();
            java.util.logging.Logger grpc = java.util.logging.Logger.getLogger("io.evenkeel.shaded.io.grpc.Test");
            grpc.warning("a name does not resolve");
            grpc.severe("a bug");

            assertThat(heardOn.get(60, TimeUnit.SECONDS)).isNotSameAs(Thread.currentThread());
            assertThat(heard).containsExactly("a bug");
        } finally {
            root.removeHandler(host);
        }
    }
}
