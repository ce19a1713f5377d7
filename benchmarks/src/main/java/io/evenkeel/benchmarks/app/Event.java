package io.evenkeel.benchmarks.app;

import java.util.Optional;

/**
 * What a candidate says. All processes on a machine share one monotonic clock, so their times can be compared.
 *
 * @param millis how long the job, pause or stall took, the lease had left after a stall, or the collection before a loss
 *     took; 0 for the other kinds
 */
public record Event(String who, Kind kind, long nanos, double millis) {
    /** {@code LOST} is an end of leadership that nobody asked for. */
    public enum Kind {
        READY,
        ELECTED,
        DRAINED,
        LOST,
        JOB,
        PAUSE,
        STALL,
        LEASE_LEFT
    }

    private static final String MARK = "event ";

    static void say(Kind kind) {
        say(kind, System.nanoTime(), 0);
    }

    static void sayLost() {
        say(Kind.LOST, System.nanoTime(), (double) Pauses.recentCollectionMillis());
    }

    static void say(Kind kind, long nanos, double millis) {
        System.out.println(MARK + kind + " " + nanos + " " + millis);
    }

    /** Empty for the JVM's own warnings, which share the stream. */
    public static Optional<Event> parse(String who, String line) {
        if (!line.startsWith(MARK)) {
            return Optional.empty();
        }
        String[] words = line.split(" ", -1);
        return Optional.of(
                new Event(who, Kind.valueOf(words[1]), Long.parseLong(words[2]), Double.parseDouble(words[3])));
    }

    public double millisSince(long earlierNanos) {
        return (nanos - earlierNanos) / 1e6;
    }
}
