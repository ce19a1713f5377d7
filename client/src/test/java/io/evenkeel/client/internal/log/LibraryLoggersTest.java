package io.evenkeel.client.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.Level;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.SubstituteLogger;

class LibraryLoggersTest {
    private final Queue<SubstituteLoggingEvent> written = new ArrayDeque<>();
    private final List<Runnable> writers = new ArrayList<>();
    private final List<Long> dropped = new ArrayList<>();
    private final Logger logger = LibraryLoggers.queued(
            new EventRecordingLogger(new SubstituteLogger("host", written, false), written),
            new LogQueue(writers::add, dropped::add));

    @Test
    void aLineIsWrittenLaterAsItWasWhenItWasLogged() {
        StringBuilder state = new StringBuilder("follower");
        IOException cause = new IOException();

        logger.warn("{} in term {}", state, 2, cause);
        state.append(" no longer");
        assertThat(written).isEmpty();
        writers.forEach(Runnable::run);

        assertThat(written).singleElement().satisfies(line -> {
            assertThat(line.getLevel()).isEqualTo(Level.WARN);
            assertThat(line.getMessage()).isEqualTo("follower in term 2");
            assertThat(line.getThrowable()).isSameAs(cause);
        });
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
    void theHostsHandlersHearOurGrpcOnAnotherThread() throws Exception {
        CompletableFuture<Thread> heardOn = new CompletableFuture<>();
        Handler host = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                if (line.getLoggerName().startsWith("io.evenkeel.shaded")) {
                    heardOn.complete(Thread.currentThread());
                }
            }
        };
        java.util.logging.Logger root = java.util.logging.Logger.getLogger("");
        root.addHandler(host);
        try {
            LibraryLoggers.queueJdkLog();
            java.util.logging.Logger.getLogger("io.evenkeel.shaded.io.grpc.Test")
                    .info("a line of gRPC's");

            assertThat(heardOn.get(60, TimeUnit.SECONDS)).isNotSameAs(Thread.currentThread());
        } finally {
            root.removeHandler(host);
        }
    }
}
