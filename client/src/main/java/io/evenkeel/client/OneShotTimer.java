package io.evenkeel.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A timer that holds one task at a time. Used only on its executor's one thread. */
final class OneShotTimer {
    private final ScheduledExecutorService loop;
    private @Nullable Future<?> pending;

    OneShotTimer(ScheduledExecutorService loop) {
        this.loop = loop;
    }

    void set(Duration delay, Runnable task) {
        clear();
        pending = loop.schedule(task, delay.toNanos(), NANOSECONDS);
    }

    boolean isSet() {
        return pending != null && !pending.isDone();
    }

    void clear() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
