package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The CPU time of a set of processes that come and go, as a counter that only grows. */
final class ProcessTimes {
    /** The seconds include those of the children that the process has waited for. */
    record Times(long parent, double seconds) {}

    private Map<Long, Times> before = Map.of();
    private double seconds;
    private double counted;

    /** The times of those of the processes that still exist, from Linux's /proc. */
    static Map<Long, Times> read(Path root, Collection<Long> pids) throws UnknownLoad {
        Map<Long, Times> times = new HashMap<>();
        for (long pid : pids) {
            Path path = root.resolve("proc/" + pid + "/stat");
            KernelFile stat;
            try {
                stat = KernelFile.read(path);
            } catch (UnknownLoad gone) {
                continue;
            }
            // The command's name comes before the fields, in brackets, and may hold anything.
            List<String> fields =
                    KernelFile.split(stat.text().substring(stat.text().lastIndexOf(')') + 1), " ");
            long ticks = 0;
            for (int field = 11; field <= 14; field++) { // utime, stime, cutime, cstime
                ticks += stat.number(fields, field);
            }
            times.put(pid, new Times(stat.number(fields, 1), ticks / Cores.TICKS_PER_SECOND));
        }
        return times;
    }

    /** Adds what the processes have used since the last call, and returns the total. */
    double add(Map<Long, Times> now) {
        now.forEach((pid, times) -> {
            Times earlier = before.get(pid);
            if (earlier != null) {
                seconds += times.seconds() - earlier.seconds();
            } else if (descendsFrom(before, times, now)) {
                // Born since the last look. One that was moved in from outside brings no past with it.
                seconds += times.seconds();
            }
        });
        before.forEach((pid, times) -> {
            if (!now.containsKey(pid) && descendsFrom(now, times, before)) {
                // Counted while it ran, and now again within its parent.
                seconds -= times.seconds();
            }
        });
        before = now;
        // A child that was orphaned and not waited for is taken off without ever having been added twice.
        seconds = Math.max(seconds, counted);
        counted = seconds;
        return seconds;
    }

    private static boolean descendsFrom(Map<Long, Times> ancestors, Times process, Map<Long, Times> family) {
        Times at = process;
        for (int depth = 0; at != null && depth <= family.size(); depth++) {
            if (ancestors.containsKey(at.parent())) {
                return true;
            }
            at = family.get(at.parent());
        }
        return false;
    }
}
