package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.LongSupplier;

/**
 * For how long a CPU quota has stopped this process in every period, and given it at most a quarter of what it wants.
 * The kernel counts the periods, so the answer holds however late or seldom a starved process gets to ask.
 */
final class Starvation {
    private static final double DENIED_PER_GIVEN = 3;

    /** A span begins and ends within a period, so this many may seem to have passed with no throttling. */
    private static final int SLACK_PERIODS = 2;

    /** @param deniedSeconds summed over the cores on which the group had work waiting */
    private record Reading(long nanos, long throttledPeriods, double deniedSeconds, double starvedSeconds) {}

    private final Cgroups cgroups;
    private final LongSupplier clock;
    private Map<Path, Reading> previous = Map.of();

    Starvation(Cgroups cgroups, LongSupplier clock) {
        this.cgroups = cgroups;
        this.clock = clock;
    }

    long millis() {
        Map<Path, Reading> current = new HashMap<>();
        try {
            cgroups.refresh();
            for (Cgroup group : cgroups.governing("cpu").map(Cgroup::lineage).orElse(List.of())) {
                OptionalDouble quota = group.quota();
                if (quota.isPresent()) {
                    current.put(group.dir(), read(group, quota.getAsDouble()));
                }
            }
        } catch (UnknownLoad e) {
            // This only hastens a move, and the load is good without it.
            current.clear();
        }
        previous = current;
        return Math.round(1_000
                * current.values().stream()
                        .mapToDouble(Reading::starvedSeconds)
                        .max()
                        .orElse(0));
    }

    private Reading read(Cgroup group, double quota) throws UnknownLoad {
        KernelFile stat = KernelFile.read(group.dir().resolve("cpu.stat"));
        long nanos = clock.getAsLong();
        long periods = stat.numberAfter("nr_throttled ");
        double denied =
                group.isV2() ? stat.numberAfter("throttled_usec ") / 1e6 : stat.numberAfter("throttled_time ") / 1e9;
        Reading before = previous.get(group.dir());
        if (before == null || periods <= before.throttledPeriods()) {
            return new Reading(nanos, periods, denied, 0);
        }
        double period = group.periodMicros() / 1e6;
        double throttled = (periods - before.throttledPeriods()) * period;
        boolean severe = denied - before.deniedSeconds() >= DENIED_PER_GIVEN * quota * throttled;
        boolean unbroken = (nanos - before.nanos()) / 1e9 <= throttled + SLACK_PERIODS * period;
        return new Reading(nanos, periods, denied, severe ? throttled + (unbroken ? before.starvedSeconds() : 0) : 0);
    }
}
