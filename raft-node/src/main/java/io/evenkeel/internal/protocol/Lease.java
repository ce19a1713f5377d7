package io.evenkeel.internal.protocol;

import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One grant's deadline on the monotonic clock. Any thread may ask; whoever first sees the deadline passed ends the lease
 * for good, on the same value that an extension would move.
 */
public final class Lease {
    private static final long ENDED = Long.MIN_VALUE;

    private final String job;
    private final long token;
    private final OptionalLong mark;
    private final AtomicLong deadlineNanos;

    public Lease(String job, long token, OptionalLong mark, long deadlineNanos) {
        this.job = job;
        this.mark = mark;
        this.token = token;
        this.deadlineNanos = new AtomicLong(deadlineNanos);
    }

    public String job() {
        return job;
    }

    /** What the job's earlier holders last marked. */
    public OptionalLong mark() {
        return mark;
    }

    public long token() {
        return token;
    }

    public boolean holdsAt(long nowNanos) {
        return remainingAt(nowNanos) > 0;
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
        deadlineNanos.updateAndGet(deadline -> {
            if (deadline == ENDED || deadline - nowNanos <= 0) {
                return ENDED;
            }
            return untilNanos - deadline > 0 ? untilNanos : deadline;
        });
    }

    public void end() {
        deadlineNanos.set(ENDED);
    }
}
