package io.evenkeel.benchmarks.app;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** The times when this JVM did not run, which are what costs a lease. */
public final class Pauses {
    /** How long before the loss of a lease a pause may have ended and still be its cause. */
    public static final Duration RECENT = Duration.ofMillis(500);

    private static final long PROBE_NANOS = 10_000_000;

    private Pauses() {}

    /** Until it is interrupted, tells in nanoseconds of each time that this thread wakes over 40 ms late. */
    public static void watchStalls(LongConsumer stalled) {
        long last = System.nanoTime();
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PROBE_NANOS);
            long now = System.nanoTime();
            if (now - last > 5 * PROBE_NANOS) {
                stalled.accept(now - last - PROBE_NANOS);
            }
            last = now;
        }
    }

    /** The longest of the collectors' last collections that is recent, or 0. */
    static long recentCollectionMillis() {
        long sinceMillis = ManagementFactory.getRuntimeMXBean().getUptime() - RECENT.toMillis();
        return ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .map(GarbageCollectorMXBean::getLastGcInfo)
                .filter(Objects::nonNull)
                .filter(last -> last.getEndTime() >= sinceMillis)
                .mapToLong(GcInfo::getDuration)
                .max()
                .orElse(0);
    }
}
