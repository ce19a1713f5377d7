package io.evenkeel.internal.http;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Runs jobs in turn, resting as long as its {@link TimeBudget} asks. Only its executor's one thread may use it. */
final class ThrottledQueue {
    private final ScheduledExecutorService thread;
    private final TimeBudget budget = new TimeBudget(System.nanoTime());
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean scheduled;

    ThrottledQueue(ScheduledExecutorService thread) {
        this.thread = thread;
    }

    void add(Runnable job) {
        waiting.add(job);
        scheduleNext();
    }

    void remove(Runnable job) {
        waiting.remove(job);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Jobs report their own failures.
    private void scheduleNext() {
        if (!scheduled && !waiting.isEmpty()) {
            scheduled = true;
            // Scheduled even with no rest, so that sockets and the other queue have a turn between any two jobs.
            thread.schedule(this::runNext, budget.restNanos(System.nanoTime()), TimeUnit.NANOSECONDS);
        }
    }

    private void runNext() {
        long startNanos = System.nanoTime();
        try {
            Runnable job = waiting.poll();
            if (job != null) {
                job.run();
            }
        } finally {
            budget.worked(startNanos, System.nanoTime());
            scheduled = false;
            scheduleNext();
        }
    }
}
