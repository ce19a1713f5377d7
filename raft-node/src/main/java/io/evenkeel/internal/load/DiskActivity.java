package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells a stall on storage from a wait that the kernel only counts as one. A thread that sleeps in io_uring with a
 * request pending, be it a poll of a quiet socket, raises I/O pressure; but it keeps no disk busy.
 */
final class DiskActivity {
    // Columns of /proc/diskstats, from 0.
    private static final int NAME = 2;
    private static final int READS = 3;
    private static final int WRITES = 7;
    private static final int IN_FLIGHT = 11;
    private static final int BUSY_MILLIS = 12;

    /** In mountinfo, a file system's type follows a lone dash. */
    private static final Pattern REMOTE_MOUNT =
            Pattern.compile(" - (nfs4?|cifs|smb3|ceph|lustre|9p|virtiofs|fuse\\.(glusterfs|ceph-fuse|juicefs)) ");

    private final Path root;
    private final Cgroups cgroups;
    private Set<String> hadRequests = Set.of();

    DiskActivity(Path root, Cgroups cgroups) {
        this.root = root;
        this.cgroups = cgroups;
    }

    /** As much of a share of time stalled on I/O as storage can account for. Call it once in each round. */
    double confirmed(double stalled, Rates rates, long nowNanos) throws UnknownLoad {
        double busiest = busiest(rates, nowNanos);
        return stalled > busiest && !mayStallBesideIdleDisks() ? busiest : stalled;
    }

    /** The share of time for which the busiest disk had a request, or NaN if no disk says. */
    private double busiest(Rates rates, long nowNanos) {
        try {
            return busiest(KernelFile.read(root.resolve("proc/diskstats")), rates, nowNanos);
        } catch (UnknownLoad hidden) {
            // Some sandboxes hide the disks. The pressure is then all that there is to go by.
            return Double.NaN;
        }
    }

    private double busiest(KernelFile stats, Rates rates, long nowNanos) throws UnknownLoad {
        double busiest = Double.NaN;
        Set<String> haveRequests = new HashSet<>();
        for (String line : stats.lines()) {
            List<String> disk = KernelFile.split(line, " ");
            long finished = stats.number(disk, READS) + stats.number(disk, WRITES);
            if (finished == 0) {
                continue;
            }
            String name = disk.get(NAME);
            if (stats.number(disk, IN_FLIGHT) > 0) {
                haveRequests.add(name);
            }
            double busy = rates.of(name + " busy", stats.number(disk, BUSY_MILLIS) / 1e3, nowNanos);
            // Some kernels add to the busy time only when a request starts or ends, so a hung disk would look idle.
            if (rates.of(name + " finished", (double) finished, nowNanos) == 0
                    && hadRequests.contains(name)
                    && haveRequests.contains(name)) {
                busy = 1;
            }
            if (Double.isNaN(busiest) || busy > busiest) {
                busiest = busy;
            }
        }
        hadRequests = haveRequests;
        return busiest;
    }

    private boolean mayStallBesideIdleDisks() throws UnknownLoad {
        for (Cgroup group : cgroups.governing("blkio").map(Cgroup::lineage).orElse(List.of())) {
            if (group.limitsIo()) {
                return true;
            }
        }
        Optional<KernelFile> mounts = KernelFile.find(root.resolve("proc/self/mountinfo"));
        return mounts.isPresent() && REMOTE_MOUNT.matcher(mounts.get().text()).find();
    }
}
