package io.evenkeel.internal.metrics;

import com.codahale.metrics.Timer;
import java.util.concurrent.TimeUnit;

/** Durations of one kind: a Dropwizard timer, and beside it the fixed buckets that Prometheus can add up. */
final class LatencyHistogram {
    /** The upper bound of each bucket, in seconds. */
    private static final double[] BOUNDS = {
        0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, Double.POSITIVE_INFINITY
    };

    @FunctionalInterface
    interface Reader<T> {
        T read(double[] boundsSeconds, long[] counts, double sumSeconds);
    }

    private final String name;
    private final String help;
    private final Timer timer = new Timer();
    private final long[] counts = new long[BOUNDS.length];
    private double sumSeconds;

    LatencyHistogram(String name, String help) {
        this.name = name;
        this.help = help;
    }

    synchronized void add(long nanos) {
        long elapsedNanos = Math.max(0, nanos);
        timer.update(elapsedNanos, TimeUnit.NANOSECONDS);
        double seconds = elapsedNanos / 1e9;
        int bucket = 0;
        while (seconds > BOUNDS[bucket]) {
            bucket++;
        }
        counts[bucket]++;
        sumSeconds += seconds;
    }

    /** The reader runs outside the lock, so that a scrape never holds up a commit. */
    <T> T buckets(Reader<T> reader) {
        long[] countsNow;
        double sumNow;
        synchronized (this) {
            countsNow = counts.clone();
            sumNow = sumSeconds;
        }
        return reader.read(BOUNDS.clone(), countsNow, sumNow);
    }

    String name() {
        return name;
    }

    String help() {
        return help;
    }

    Timer timer() {
        return timer;
    }
}
