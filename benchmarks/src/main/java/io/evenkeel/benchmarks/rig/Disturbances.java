package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.Pauses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;

/** What the machine does to every process on it: stalls, and time that a virtual machine's host gives to others. */
public final class Disturbances {
    private static final long SAMPLE_MILLIS = 250;
    private static final int STEAL_FIELD = 8;
    private static final int MILLIS_PER_TICK = 10;

    private final NavigableMap<Long, Double> stallMillis = new ConcurrentSkipListMap<>();
    private final NavigableMap<Long, Double> stolenPercent = new ConcurrentSkipListMap<>();

    /** Watches until the lab closes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Disturbances(Lab lab) {
        lab.aside(
                Executors.callable(() -> Pauses.watchStalls(nanos -> stallMillis.put(System.nanoTime(), nanos / 1e6))));
        lab.aside(this::watchSteal);
    }

    /** What came just before the loss of a lease. */
    public String before(Event lost) {
        return "a collection of %.0f ms, a stall of %.0f ms, and %.0f %% of the cores stolen"
                .formatted(lost.millis(), worstNear(lost, stallMillis), worstNear(lost, stolenPercent));
    }

    public String worst() {
        return "The longest stall over 40 ms was %.0f ms. At most %.0f %% of the cores was stolen in %s ms."
                .formatted(worstOf(stallMillis), worstOf(stolenPercent), SAMPLE_MILLIS);
    }

    private Void watchSteal() throws IOException, InterruptedException {
        long last = stolenMillis();
        while (true) {
            Thread.sleep(SAMPLE_MILLIS);
            long stolen = stolenMillis();
            stolenPercent.put(
                    System.nanoTime(),
                    100.0
                            * (stolen - last)
                            / SAMPLE_MILLIS
                            / Runtime.getRuntime().availableProcessors());
            last = stolen;
        }
    }

    private static long stolenMillis() throws IOException {
        String allCores = Files.readAllLines(Path.of("/proc/stat")).get(0);
        return Long.parseLong(allCores.split("\\s+", -1)[STEAL_FIELD]) * MILLIS_PER_TICK;
    }

    private static double worstNear(Event lost, NavigableMap<Long, Double> readings) {
        long nanos = Pauses.RECENT.toNanos();
        return worstOf(readings.subMap(lost.nanos() - nanos, true, lost.nanos() + nanos, true));
    }

    private static double worstOf(NavigableMap<Long, Double> readings) {
        return readings.values().stream().max(Double::compare).orElse(0.0);
    }
}
