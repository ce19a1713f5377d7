package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * How fast some counters grow. A rate covers all the time since the previous round, so no burst falls between two
 * samples. An unknown rate is NaN, which arithmetic carries through to {@link #percent}.
 */
final class Rates {
    /** The kernel counts in ticks of 10 ms and grants a quota every 100 ms, so a shorter span is mostly noise. */
    private static final long WANTED_SPAN_NANOS = 250_000_000;

    private static final long LEAST_SPAN_NANOS = 40_000_000;
    private static final int MAX_READINGS = 64;

    private record Reading(long nanos, double seconds) {}

    private Map<String, Deque<Reading>> previous = new HashMap<>();
    private Map<String, Deque<Reading>> current = new HashMap<>();

    /** Works out a share, 0 to 1, from one round of readings. */
    interface Measure {
        double share(Rates rates) throws UnknownLoad;
    }

    /** A source with counters of its own, which takes one round of readings each time that it is asked. */
    static LoadSource source(Measure measure) {
        Rates rates = new Rates();
        return () -> {
            rates.nextRound();
            return percent(measure.share(rates));
        };
    }

    /** A share as a load. Counters are read moments apart, so a share may come out a little over 1. */
    private static double percent(double share) throws UnknownLoad {
        if (Double.isNaN(share)) {
            throw new UnknownLoad("the first measurement is under way");
        }
        return 100 * Math.max(0, Math.min(1, share));
    }

    /** Begins a round. A counter that the last round did not read is forgotten. */
    private void nextRound() {
        previous = current;
        current = new HashMap<>();
    }

    /** The seconds that a counter has gained for each second that has passed. */
    double of(String counter, double seconds, long nowNanos) {
        Deque<Reading> readings = previous.getOrDefault(counter, new ArrayDeque<>());
        current.put(counter, readings);
        if (!readings.isEmpty() && seconds < readings.getLast().seconds()) {
            readings.clear();
        }
        readings.addLast(new Reading(nowNanos, seconds));
        Reading start = readings.removeFirst();
        while (readings.size() > MAX_READINGS
                || (!readings.isEmpty() && nowNanos - readings.getFirst().nanos() >= WANTED_SPAN_NANOS)) {
            start = readings.removeFirst();
        }
        readings.addFirst(start);
        long spanNanos = nowNanos - start.nanos();
        return spanNanos < LEAST_SPAN_NANOS ? Double.NaN : (seconds - start.seconds()) * 1e9 / spanNanos;
    }
}
