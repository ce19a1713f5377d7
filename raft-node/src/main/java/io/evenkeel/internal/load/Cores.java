package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The online cores that this process may run on, after any cpuset or affinity, and how they have spent their time.
 *
 * @param name tells one set of cores from another
 * @param busySeconds time that a hypervisor stole is busy, and time waiting for I/O is idle
 */
record Cores(String name, int count, double busySeconds, double idleSeconds) {
    /** USER_HZ, the unit of /proc, whatever the kernel's own tick. */
    static final double TICKS_PER_SECOND = 100;

    /** user, nice, system, irq, softirq and steal. Guest time is already within the first two. */
    private static final int[] BUSY_COLUMNS = {1, 2, 3, 6, 7, 8};

    private static final int[] IDLE_COLUMNS = {4, 5};

    static Cores read(Path root) throws UnknownLoad {
        BitSet allowed = allowed(root);
        KernelFile stat = KernelFile.read(root.resolve("proc/stat"));
        List<List<String>> rows = online(stat, allowed);
        int count = rows.size();
        long busy = 0;
        long idle = 0;
        for (List<String> row : rows) {
            busy += sum(stat, row, BUSY_COLUMNS);
            idle += sum(stat, row, IDLE_COLUMNS);
        }
        if (busy + idle == 0) {
            throw new UnknownLoad(stat.path() + " counts no time for cores " + allowed + "; set load.source=process");
        }
        return new Cores(count + " of " + allowed, count, busy / TICKS_PER_SECOND, idle / TICKS_PER_SECOND);
    }

    /** Unlike {@link #read}, this works in a sandbox that keeps no times for its cores. */
    static int allowedCount(Path root) throws UnknownLoad {
        BitSet allowed = allowed(root);
        Optional<KernelFile> stat = KernelFile.find(root.resolve("proc/stat"));
        int online = stat.isEmpty() ? 0 : online(stat.get(), allowed).size();
        return online > 0 ? online : allowed.cardinality();
    }

    /** The rows of the allowed cores. An affinity may name cores that are not plugged in, and those have no row. */
    private static List<List<String>> online(KernelFile stat, BitSet allowed) throws UnknownLoad {
        List<List<String>> rows = stat.lines().stream()
                .filter(line -> line.startsWith("cpu") && !line.startsWith("cpu "))
                .map(line -> KernelFile.split(line.substring("cpu".length()), " "))
                .toList();
        // LXCFS shows only a container's own cores, and numbers them from 0.
        if (rows.size() == allowed.cardinality()) {
            return rows;
        }
        List<List<String>> own = new ArrayList<>();
        for (List<String> row : rows) {
            if (allowed.get((int) stat.number(row, 0))) {
                own.add(row);
            }
        }
        return own;
    }

    private static long sum(KernelFile stat, List<String> row, int[] columns) throws UnknownLoad {
        long sum = 0;
        for (int column : columns) {
            sum += stat.number(row, column);
        }
        return sum;
    }

    private static BitSet allowed(Path root) throws UnknownLoad {
        KernelFile status = KernelFile.read(root.resolve("proc/self/status"));
        BitSet allowed = new BitSet();
        for (String range : KernelFile.split(String.join("", status.after("Cpus_allowed_list:")), ",")) {
            List<String> ends = KernelFile.split(range, "-");
            allowed.set((int) status.number(ends, 0), (int) status.number(ends, ends.size() - 1) + 1);
        }
        return allowed;
    }
}
