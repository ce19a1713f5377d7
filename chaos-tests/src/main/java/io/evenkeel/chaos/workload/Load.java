package io.evenkeel.chaos.workload;

import io.evenkeel.LoadSource;
import java.util.concurrent.atomic.AtomicReference;

/** A load that the harness dictates, since the nodes share one machine. An overload also does real harm. */
final class Load implements LoadSource {
    private static final double OVERLOAD = 95;

    private final AtomicReference<byte[]> garbage = new AtomicReference<>();
    private volatile double level;

    /** At 95 and above, a thread takes a core and keeps the collector pausing the node. */
    void set(double next) {
        boolean begins = next >= OVERLOAD && level < OVERLOAD;
        level = next;
        if (begins) {
            new Thread(this::churn, "overload").start();
        }
    }

    private void churn() {
        while (level >= OVERLOAD) {
            garbage.set(new byte[256]);
        }
    }

    @Override
    public double load() {
        return level;
    }
}
