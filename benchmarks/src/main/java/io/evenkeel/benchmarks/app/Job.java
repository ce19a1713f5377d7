package io.evenkeel.benchmarks.app;

import java.util.concurrent.locks.LockSupport;

/** The leader's job, the same under every system: a fixed sum on a schedule, timed from when it was due. */
public final class Job {
    /** No divisor of the kernel's 100 ms quota period, so that runs fall on every phase of it. */
    private static final long PERIOD_NANOS = 47_000_000;

    /** About 2 ms. A much shorter job fits in the slice of a quota that the kernel leaves on an idle core. */
    private static final int STEPS = 1_200_000;

    private volatile boolean leading;
    private volatile long result = 1;

    /** The job alone, for a system whose candidate is another process. */
    public static void main(String[] arguments) throws Exception {
        Job job = new Job();
        job.start();
        Order.obeyAll(order -> job.leading(order == Order.LEAD));
    }

    void leading(boolean now) {
        leading = now;
    }

    void start() {
        new Thread(this::run, "job").start();
    }

    private void run() {
        for (long due = System.nanoTime(); ; due += PERIOD_NANOS) {
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            if (leading) {
                result = scramble(result);
                Event.say(Event.Kind.JOB, due, (System.nanoTime() - due) / 1e6);
            }
        }
    }

    private static long scramble(long seed) {
        long value = seed;
        for (int step = 0; step < STEPS; step++) {
            value = (value ^ (value >>> 29)) * 6364136223846793005L + step;
        }
        return value;
    }
}
