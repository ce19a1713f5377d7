package io.evenkeel.internal.runtime;

import io.evenkeel.internal.threads.Log;
import io.netty.channel.EventLoopGroup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node has opened, closed in the opposite order. One failure does not keep the rest open. */
final class Closers {
    private static final Logger LOG = LoggerFactory.getLogger(Closers.class);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    private final Log log;

    Closers(Log log) {
        this.log = log;
    }

    <T extends AutoCloseable> T add(T resource) {
        opened.push(resource);
        return resource;
    }

    EventLoopGroup addLoop(EventLoopGroup loop) {
        opened.push(() -> loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).await(2, TimeUnit.SECONDS));
        return loop;
    }

    void closeAll() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                log.warn(LOG, "could not close cleanly", e);
            }
        }
    }
}
