package io.evenkeel.internal.runtime;

import io.evenkeel.internal.protocol.session.GcPressure;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Reads this JVM's garbage collector for {@link GcPressure}. */
final class GcMonitor {
    // ZGC and Shenandoah also report their "Cycles", which run beside the application.
    private final List<GarbageCollectorMXBean> pausing = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(bean -> !bean.getName().endsWith("Cycles"))
            .toList();
    private final GcPressure pressure = new GcPressure(System.nanoTime(), pausedNanos());

    long expectedPauseNanos() {
        Runtime runtime = Runtime.getRuntime();
        return pressure.expectedPauseNanos(
                System.nanoTime(), pausedNanos(), (runtime.totalMemory() - runtime.freeMemory()) >> 20);
    }

    private long pausedNanos() {
        long millis = 0;
        for (GarbageCollectorMXBean bean : pausing) {
            millis += bean.getCollectionTime();
        }
        return millis * 1_000_000;
    }
}
