package io.evenkeel.benchmarks.app;

import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What a process with many jobs says of them. A line for each job would cost as much as the election that it reports.
 *
 * @param elections how many turns it has begun in its life
 * @param electedNanos when it began the last
 */
public record Tally(int held, long elections, long electedNanos) {
    public static final Tally NONE = new Tally(0, 0, Long.MIN_VALUE);

    private static final String MARK = "tally ";
    private static final long PAUSE_MILLIS = 20;

    public static Optional<Tally> parse(String line) {
        if (!line.startsWith(MARK)) {
            return Optional.empty();
        }
        String[] words = line.split(" ", -1);
        return Optional.of(new Tally(Integer.parseInt(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3])));
    }

    /** Counts for a process, and prints its tally soon after each change. */
    static final class Counter {
        private final Semaphore changes = new Semaphore(0);
        private Tally tally = NONE;

        Counter() {
            new Thread(this::print, "tally").start();
        }

        synchronized void elected() {
            tally = new Tally(tally.held + 1, tally.elections + 1, System.nanoTime());
            changes.release();
        }

        synchronized void ended() {
            tally = new Tally(tally.held - 1, tally.elections, tally.electedNanos);
            changes.release();
        }

        private synchronized String line() {
            changes.drainPermits();
            return MARK + tally.held + " " + tally.elections + " " + tally.electedNanos;
        }

        private void print() {
            while (true) {
                changes.acquireUninterruptibly();
                System.out.println(line());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS));
            }
        }
    }
}
