package io.evenkeel.client;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs calls to a watcher one at a time, off the I/O thread. Holds one waiting call, the latest. */
final class CallbackQueue {
    private final Executor workers;
    private @Nullable Runnable waiting;
    private boolean delivering;
    private boolean closed;

    CallbackQueue(Executor workers) {
        this.workers = workers;
    }

    synchronized void post(Runnable call) {
        if (closed) {
            return;
        }
        waiting = call;
        if (!delivering) {
            delivering = true;
            workers.execute(this::deliver);
        }
    }

    synchronized void close() {
        closed = true;
        waiting = null;
    }

    private void deliver() {
        for (Runnable call = take(); call != null; call = take()) {
            try {
                call.run();
            } catch (RuntimeException | Error e) {
                LoggerFactory.getLogger(LeaderClient.class).warn("A leader watcher threw; the watch goes on", e);
            }
        }
    }

    private synchronized @Nullable Runnable take() {
        Runnable call = waiting;
        waiting = null;
        delivering = call != null;
        return call;
    }
}
