package io.evenkeel.internal.threads;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may block for ever, so that none waits for another. While tasks are queued one thread is always
 * spare, and the thread that takes a task starts the next spare. So a burst costs its caller one thread's start at the
 * most, and quick tasks share a few threads. An idle pool has none.
 */
public final class ElasticPool implements Executor, AutoCloseable {
    private static final Duration LINGER = Duration.ofSeconds(1);

    private final ThreadFactory factory;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Set<Thread> busy = new HashSet<>();
    private int spare;
    private boolean closed;

    public ElasticPool(ThreadFactory factory) {
        this.factory = factory;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            notify();
        }
        keepOneSpare();
    }

    /** Idle threads end at once. Tasks are still run. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    public synchronized void interrupt() {
        busy.forEach(Thread::interrupt);
    }

    private void keepOneSpare() {
        synchronized (this) {
            if (spare > 0 || tasks.isEmpty()) {
                return;
            }
            spare++;
        }
        try {
            factory.newThread(this::serve).start();
        } catch (OutOfMemoryError noMoreThreads) {
            // The tasks wait for a thread that comes free, or for the next attempt.
            synchronized (this) {
                spare--;
            }
        }
    }

    private void serve() {
        for (Runnable task = take(); task != null; task = take()) {
            keepOneSpare();
            task.run();
        }
    }

    private synchronized @Nullable Runnable take() {
        if (busy.remove(Thread.currentThread())) {
            spare++;
        }
        long untilNanos = System.nanoTime() + LINGER.toNanos();
        while (tasks.isEmpty() && !closed && untilNanos - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, untilNanos - System.nanoTime());
            } catch (InterruptedException leftByTheLastTask) {
                // It was not meant for the next.
            }
        }
        Thread.interrupted();
        spare--;
        if (!tasks.isEmpty()) {
            busy.add(Thread.currentThread());
        }
        return tasks.poll();
    }
}
