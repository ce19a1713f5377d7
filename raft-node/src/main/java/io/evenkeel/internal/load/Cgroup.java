package io.evenkeel.internal.load;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One control group in one hierarchy.
 *
 * @param name its path as /proc/self/cgroup gives it
 * @param mount the directory of the highest ancestor that this process can see
 */
record Cgroup(boolean isV2, String name, Path dir, Path mount) {
    /** Version 1 shows "no limit" as a number near 2^63. */
    private static final long UNLIMITED_BYTES = 1L << 62;

    private static final List<String> IO_LIMITS_V2 = List.of("io.max");
    private static final List<String> IO_LIMITS_V1 = List.of(
            "blkio.throttle.read_bps_device",
            "blkio.throttle.write_bps_device",
            "blkio.throttle.read_iops_device",
            "blkio.throttle.write_iops_device");

    /** This group, then each visible ancestor: a limit on any of them binds. */
    List<Cgroup> lineage() {
        List<Cgroup> lineage = new ArrayList<>();
        String ancestor = name;
        for (Path at = dir; at != null && at.startsWith(mount); at = at.getParent()) {
            lineage.add(new Cgroup(isV2, ancestor, at, mount));
            ancestor = ancestor.substring(0, Math.max(1, ancestor.lastIndexOf('/')));
        }
        return lineage;
    }

    /** The CPU quota, in cores. */
    OptionalDouble quota() throws UnknownLoad {
        KernelFile file = KernelFile.find(dir.resolve(isV2 ? "cpu.max" : "cpu.cfs_quota_us"))
                .orElse(null);
        if (file == null || file.text().startsWith(isV2 ? "max" : "-1")) {
            return OptionalDouble.empty();
        }
        long quota = file.number();
        long period = periodMicros();
        if (quota <= 0 || period <= 0) {
            throw file.malformed();
        }
        return OptionalDouble.of((double) quota / period);
    }

    /** How often the quota is granted anew. */
    long periodMicros() throws UnknownLoad {
        KernelFile file = read(isV2 ? "cpu.max" : "cpu.cfs_period_us");
        return file.number(file.words(), isV2 ? 1 : 0);
    }

    /** The CPU time of this group and all below it. Under version 1, only the cpuacct hierarchy knows it. */
    double cpuSeconds() throws UnknownLoad {
        return isV2
                ? read("cpu.stat").numberAfter("usage_usec ") / 1e6
                : read("cpuacct.usage").number() / 1e9;
    }

    OptionalLong memoryLimitBytes() throws UnknownLoad {
        KernelFile file = KernelFile.find(dir.resolve(isV2 ? "memory.max" : "memory.limit_in_bytes"))
                .orElse(null);
        if (file == null || file.text().startsWith("max") || file.number() >= UNLIMITED_BYTES) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(file.number());
    }

    /**
     * Memory in use, less the caches that the kernel drops before it runs out. A file that is read twice moves to the
     * active list, and can be dropped all the same. Shared memory and tmpfs are on neither list of files.
     */
    long usedBytes() throws UnknownLoad {
        long charged = read(isV2 ? "memory.current" : "memory.usage_in_bytes").number();
        KernelFile stat = read("memory.stat");
        String subtree = isV2 ? "" : "total_";
        long files = stat.numberAfter(subtree + "inactive_file ") + stat.numberAfter(subtree + "active_file ");
        long slab = stat.text().contains("slab_reclaimable ") ? stat.numberAfter("slab_reclaimable ") : 0;
        return charged - files - slab;
    }

    /** Whether this group's own I/O is held to a rate. */
    boolean limitsIo() throws UnknownLoad {
        for (String name : isV2 ? IO_LIMITS_V2 : IO_LIMITS_V1) {
            if (KernelFile.find(dir.resolve(name))
                    .filter(file -> !file.text().isBlank())
                    .isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** The processes in this group and all below it. */
    List<Long> processes() throws UnknownLoad {
        KernelFile file = read("cgroup.procs");
        List<String> words = file.words();
        List<Long> pids = new ArrayList<>();
        for (int i = 0; i < words.size(); i++) {
            pids.add(file.number(words, i));
        }
        File[] children = dir.toFile().listFiles(File::isDirectory);
        for (int i = 0; children != null && i < children.length; i++) {
            pids.addAll(new Cgroup(isV2, name + "/" + children[i].getName(), children[i].toPath(), mount).processes());
        }
        return pids;
    }

    private KernelFile read(String file) throws UnknownLoad {
        return KernelFile.read(dir.resolve(file));
    }
}
