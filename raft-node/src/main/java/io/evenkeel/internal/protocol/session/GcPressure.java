package io.evenkeel.internal.protocol.session;

import java.time.Duration;

/**
 * Foresees a full collection, which can outlast a lease. A collector that is falling behind shows it first in many
 * short pauses, and that is the time to ask for grace: during the long one nothing can be asked.
 */
public final class GcPressure {
    /** Pauses may take a tenth of the time; G1 itself aims for less. */
    private static final int TOLERATED_SHARE = 10;

    /** What they must take beyond that: a run of short pauses, or a long one that may well recur. */
    private static final long EXCESS_NANOS = Duration.ofSeconds(1).toNanos();

    private static final long MEMORY_NANOS = Duration.ofMinutes(5).toNanos();

    /** About three times what a full collection takes on two busy cores. */
    private static final long PAUSE_NANOS_PER_MIB = Duration.ofMillis(3).toNanos();

    /** A heap this small is collected well within any lease. */
    private static final long SMALL_HEAP_MIB = 64;

    /** With no collection for that long the application has stopped allocating, and no pause can come. */
    private static final long IDLE_NANOS = Duration.ofSeconds(3).toNanos();

    private long lastNanos;
    private long collectedNanos;
    private long lastPausedNanos;
    private long excessNanos;
    private long struggledNanos;
    private long expectedPauseNanos;

    public GcPressure(long now, long pausedNanos) {
        this.lastNanos = now;
        this.lastPausedNanos = pausedNanos;
    }

    /**
     * The pause to be ready for; 0 while the collector keeps up, or has nothing to do.
     *
     * @param pausedNanos how long the collector has paused this JVM since it started
     */
    public long expectedPauseNanos(long now, long pausedNanos, long heapInUseMib) {
        long toleratedNanos = (now - lastNanos) / TOLERATED_SHARE;
        excessNanos = Math.max(0, excessNanos + (pausedNanos - lastPausedNanos) - toleratedNanos);
        collectedNanos = pausedNanos == lastPausedNanos ? collectedNanos : now;
        lastNanos = now;
        lastPausedNanos = pausedNanos;
        if (excessNanos >= EXCESS_NANOS) {
            excessNanos = EXCESS_NANOS;
            if (heapInUseMib >= SMALL_HEAP_MIB) {
                struggledNanos = now;
                expectedPauseNanos = Math.max(expectedPauseNanos, heapInUseMib * PAUSE_NANOS_PER_MIB);
            }
        } else if (now - struggledNanos > MEMORY_NANOS) {
            expectedPauseNanos = 0;
        }
        return now - collectedNanos < IDLE_NANOS ? expectedPauseNanos : 0;
    }
}
