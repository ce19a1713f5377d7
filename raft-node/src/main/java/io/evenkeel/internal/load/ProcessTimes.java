package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The CPU time of a set of processes that come and go, as a counter that only grows. */
final class ProcessTimes {
    // Fields of /proc/PID/stat, counted from the one after the name. Kernel time follows each user time.
    private static final int PPID = 1;
    private static final int UTIME = 11;
    private static final int CUTIME = 13;

    /** A process's own seconds of CPU, and those of the children that it has waited for. */
    record Times(long parent, double own, double reaped) {}

    private Map<Long, Times> before = Map.of();
    private double seconds;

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
            double own = (stat.number(fields, UTIME) + stat.number(fields, UTIME + 1)) / Cores.TICKS_PER_SECOND;
            double reaped = (stat.number(fields, CUTIME) + stat.number(fields, CUTIME + 1)) / Cores.TICKS_PER_SECOND;
            times.put(pid, new Times(stat.number(fields, PPID), own, reaped));
        }
        return times;
    }

    /** Adds what the processes have used since the last call, and returns the total. */
    double add(Map<Long, Times> now) {
        double reaped = 0;
        for (Map.Entry<Long, Times> process : now.entrySet()) {
            Times times = process.getValue();
            Times earlier = before.get(process.getKey());
            // One that was born since the last look counts in full. One that was moved in brings no past with it.
            if (earlier == null && descendsFrom(before, times, now)) {
                earlier = new Times(times.parent(), 0, 0);
            }
            if (earlier != null) {
                seconds += Math.max(0, times.own() - earlier.own());
                reaped += times.reaped() - earlier.reaped();
            }
        }
        // A child that has ended was counted while it ran, and now shows again in the parent that waited for it.
        for (Map.Entry<Long, Times> process : before.entrySet()) {
            Times times = process.getValue();
            if (!now.containsKey(process.getKey()) && descendsFrom(now, times, before)) {
                reaped -= times.own() + times.reaped();
            }
        }
        seconds += Math.max(0, reaped);
        before = now;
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
