package io.evenkeel.benchmarks.app;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/** Holds a large set of small linked objects and keeps replacing parts of it, as a busy cache does. */
public final class HeapChurn {
    public static final String LIVE_MIB_PROPERTY = "bench.live-mib";

    /** A link takes 24 bytes and its payload 40, so a chain takes 4 KiB. */
    private static final int CHAIN_LENGTH = 64;

    private static final int CHAINS_PER_MIB = 256;
    private static final int SHORT_LIVED_PER_KEPT = 9;

    private record Link(@Nullable Link next, Object payload) {}

    private final AtomicReferenceArray<Link> live =
            new AtomicReferenceArray<>(Integer.getInteger(LIVE_MIB_PROPERTY, 1) * CHAINS_PER_MIB);
    private final AtomicReference<Link> shortLived = new AtomicReference<>();

    void start(Supplier<Duration> leaseLeft) {
        for (int slot = 0; slot < live.length(); slot++) {
            live.set(slot, chain());
        }
        ManagementFactory.getGarbageCollectorMXBeans().forEach(HeapChurn::reportPauses);
        new Thread(() -> reportStalls(leaseLeft), "stalls").start();
        for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
            new Thread(this::churn, "churn").start();
        }
    }

    private void churn() {
        while (true) {
            live.set(ThreadLocalRandom.current().nextInt(live.length()), chain());
            for (int i = 0; i < SHORT_LIVED_PER_KEPT; i++) {
                shortLived.set(chain());
            }
        }
    }

    private static Link chain() {
        Link head = new Link(null, new byte[24]);
        for (int i = 1; i < CHAIN_LENGTH; i++) {
            head = new Link(head, new byte[24]);
        }
        return head;
    }

    private static void reportPauses(GarbageCollectorMXBean collector) {
        ((NotificationEmitter) collector)
                .addNotificationListener(
                        (notice, unused) -> {
                            var collection =
                                    GarbageCollectionNotificationInfo.from((CompositeData) notice.getUserData());
                            Event.say(Event.Kind.PAUSE, System.nanoTime(), (double)
                                    collection.getGcInfo().getDuration());
                        },
                        null,
                        null);
    }

    /** What a renewing thread would suffer: pauses back to back, and the wait for a core after them. */
    private static void reportStalls(Supplier<Duration> leaseLeft) {
        Pauses.watchStalls(nanos -> {
            long now = System.nanoTime();
            Event.say(Event.Kind.STALL, now, nanos / 1e6);
            Event.say(Event.Kind.LEASE_LEFT, now, (double) leaseLeft.get().toMillis());
        });
    }
}
