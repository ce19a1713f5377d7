package io.evenkeel.cli.demo;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leadership;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The demo's dozen jobs. Each really computes, and none tells the cluster what it costs. */
final class DemoJobs {
    /** The milliseconds of CPU time that each wants in a second. */
    static final Map<String, Integer> WORK = Map.ofEntries(
            Map.entry("indexer", 70),
            Map.entry("thumbnails", 55),
            Map.entry("report", 40),
            Map.entry("tailer", 30),
            Map.entry("relay", 25),
            Map.entry("billing", 20),
            Map.entry("shard-1", 15),
            Map.entry("shard-2", 15),
            Map.entry("shard-3", 10),
            Map.entry("shard-4", 10),
            Map.entry("mailer", 5),
            Map.entry("sweeper", 5));

    private static final int BURSTS_PER_SECOND = 5;

    private DemoJobs() {}

    static void offer(Evenkeel node) {
        WORK.forEach(
                (name, millis) -> node.whileLeader(name, leadership -> work(leadership, Duration.ofMillis(millis))));
    }

    /** Until this thread has had that much more CPU time. */
    static void compute(Duration time) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long endNanos = threads.getCurrentThreadCpuTime() + time.toNanos();
        double sum = 0;
        while (threads.getCurrentThreadCpuTime() < endNanos && !Double.isNaN(sum)) {
            for (int term = 0; term < 1_000; term++) {
                sum += Math.sin(term);
            }
        }
    }

    private static void work(Leadership leadership, Duration perSecond) throws InterruptedException {
        long nextNanos = System.nanoTime();
        while (leadership.isValid()) {
            compute(perSecond.dividedBy(BURSTS_PER_SECOND));
            nextNanos = Math.max(System.nanoTime(), nextNanos + TimeUnit.SECONDS.toNanos(1) / BURSTS_PER_SECOND);
            TimeUnit.NANOSECONDS.sleep(nextNanos - System.nanoTime());
        }
    }
}
