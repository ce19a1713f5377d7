package io.evenkeel;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/**
 * Counts the CPU time of one job's work, on whichever threads it runs. Safe to use from any thread.
 *
 * <pre>{@code
 * WorkMeter meter = new WorkMeter();
 * Executor forTheLeader = meter.executor(sharedPool);
 * Evenkeel.builder().leaderCost(meter)
 * }</pre>
 *
 * <p>The JVM keeps no CPU time for a virtual thread, or where the application has switched that off. Such work counts
 * as 0 here, and the policy learns its cost from a move.
 */
public final class WorkMeter {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    /** For each thread that is in a task, its CPU time when it was last counted. */
    private final Map<Long, Long> countedNanos = new HashMap<>();

    private long totalNanos;

    /** Has counted nothing yet. */
    public WorkMeter() {}

    /** The same task, counted while it runs. */
    public Runnable task(Runnable task) {
        Objects.requireNonNull(task);
        return () -> {
            long thread = Thread.currentThread().getId();
            boolean outermost = enter(thread);
            try {
                task.run();
            } finally {
                if (outermost) {
                    leave(thread);
                }
            }
        };
    }

    /** Passes tasks on to the executor, and counts those alone. It suits a pool that also does other work. */
    public Executor executor(Executor executor) {
        Objects.requireNonNull(executor);
        return task -> executor.execute(task(task));
    }

    /** Makes threads whose whole life is counted. It suits a pool or a scheduler that serves only this job. */
    public ThreadFactory threadFactory(ThreadFactory factory) {
        Objects.requireNonNull(factory);
        return task -> factory.newThread(task(task));
    }

    /** All that has been counted so far, tasks that still run included. It never falls. */
    public synchronized Duration cpuTime() {
        countedNanos.replaceAll(this::count);
        return Duration.ofNanos(totalNanos);
    }

    private synchronized boolean enter(long thread) {
        return countedNanos.putIfAbsent(thread, cpuNanos(thread)) == null;
    }

    private synchronized void leave(long thread) {
        count(thread, Objects.requireNonNull(countedNanos.remove(thread)));
    }

    private long count(long thread, long sinceNanos) {
        long nanos = cpuNanos(thread);
        if (sinceNanos >= 0 && nanos > sinceNanos) {
            totalNanos += nanos - sinceNanos;
        }
        return nanos;
    }

    /** Negative where the JVM does not know. */
    private long cpuNanos(long thread) {
        return threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(thread) : -1;
    }
}
