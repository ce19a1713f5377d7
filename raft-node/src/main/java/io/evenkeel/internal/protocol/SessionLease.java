package io.evenkeel.internal.protocol;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The deadline on the monotonic clock that a session's jobs share, so that one write extends them all. Any thread may
 * ask; whoever first sees the deadline passed ends it for good, on the same value that an extension would move.
 */
public final class SessionLease {
    private static final long ENDED = Long.MIN_VALUE;

    private final AtomicLong deadlineNanos;
    private long latestNanos;

    public SessionLease(long deadlineNanos) {
        this.deadlineNanos = new AtomicLong(deadlineNanos);
        this.latestNanos = deadlineNanos;
    }

    /** In nanoseconds; 0 once ended. */
    public long remainingAt(long nowNanos) {
        while (true) {
            long deadline = deadlineNanos.get();
            if (deadline == ENDED) {
                return 0;
            }
            if (deadline - nowNanos > 0) {
                return deadline - nowNanos;
            }
            deadlineNanos.compareAndSet(deadline, ENDED);
        }
    }

    public void extend(long untilNanos, long nowNanos) {
        long extended = deadlineNanos.updateAndGet(deadline -> {
            if (deadline == ENDED || deadline - nowNanos <= 0) {
                return ENDED;
            }
            return Step.later(untilNanos, deadline);
        });
        latestNanos = extended == ENDED ? latestNanos : extended;
    }

    /** The latest deadline that anyone can have been told. Only for the thread that extends. */
    public long latestNanos() {
        return latestNanos;
    }
}
