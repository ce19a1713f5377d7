package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The /proc and /sys of a four-core machine, in a directory, with counters that grow at rates that a test sets. */
final class FakeLinux {
    private static final int CORES = 4;

    private static final class Counter {
        String format = "";
        double perSecond;
        double total = 1e6;
    }

    private final Path root;
    private final Map<String, Counter> counters = new LinkedHashMap<>();
    private final StringBuilder mounts = new StringBuilder("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n");
    private final double[] busy = new double[CORES];
    private final double[] busyTicks = new double[CORES];
    private long seconds = 1000;

    FakeLinux(Path root) {
        this.root = root;
        allowCores("0-3");
        file("proc/self/mountinfo", mounts.toString());
        file("proc/meminfo", "MemTotal:  1000 kB\nMemFree:  100 kB\nMemAvailable:  800 kB\n");
    }

    LinuxMachine machine() {
        return machine(Optional.empty());
    }

    LinuxMachine machine(Optional<Double> statedCores) {
        return new LinuxMachine(root, statedCores, () -> seconds * 1_000_000_000);
    }

    /** The load over one second at the present rates. */
    double measure(LoadSource source) throws Exception {
        tick();
        try {
            source.load();
        } catch (UnknownLoad firstReading) {
            // A lasting fault shows again below.
        }
        tick();
        return source.load();
    }

    FakeLinux mountV2(String top, String dir) {
        return mount(top, dir, "cgroup2 cgroup2 rw,nsdelegate");
    }

    FakeLinux mountV1(String top, String controllers) {
        return mount(top, controllers, "cgroup cgroup rw," + controllers);
    }

    /** The lines of /proc/self/cgroup. */
    FakeLinux memberOf(String... lines) {
        return file("proc/self/cgroup", String.join("\n", lines) + "\n");
    }

    FakeLinux allowCores(String list) {
        return file("proc/self/status", "Name:\tjava\nCpus_allowed:\tf\nCpus_allowed_list:\t" + list + "\n");
    }

    /** How busy each core is, 0 to 1. */
    FakeLinux hostBusy(double... shares) {
        System.arraycopy(shares, 0, busy, 0, CORES);
        return this;
    }

    FakeLinux groupV2(String dir, String cpuMax, double coresUsed) {
        cgroupFile(dir + "/cgroup.type", "domain\n");
        cgroupFile(dir + "/cpu.max", cpuMax + "\n");
        return counter("sys/fs/cgroup/" + dir + "/cpu.stat", "usage_usec %d\nuser_usec 7\n", coresUsed * 1e6);
    }

    FakeLinux quotaV1(String dir, long quotaMicros) {
        cgroupFile(dir + "/cpu.cfs_quota_us", quotaMicros + "\n");
        return cgroupFile(dir + "/cpu.cfs_period_us", "100000\n");
    }

    FakeLinux usageV1(String dir, double coresUsed) {
        return counter("sys/fs/cgroup/" + dir + "/cpuacct.usage", "%d\n", coresUsed * 1e9);
    }

    FakeLinux pressure(String path, double share) {
        String averages = "avg10=0.00 avg60=0.00 avg300=0.00";
        return counter(path, "some " + averages + " total=%d\nfull " + averages + " total=0\n", share * 1e6);
    }

    /** One disk, with no request in flight whenever it is looked at. */
    FakeLinux diskBusy(double share) {
        String unused = "   7       0 loop0 0 0 0 0 0 0 0 0 0 0 0\n";
        return counter("proc/diskstats", unused + " 254       0 vda 9 0 72 3 %d 0 80 4 0 %d 7\n", share * 1e3);
    }

    FakeLinux process(long pid, double coresUsed) {
        return counter("proc/" + pid + "/stat", pid + " (a) b) S 1 0 0 0 0 0 0 0 0 0 %d 5 0 0 20 0\n", coresUsed * 100);
    }

    FakeLinux cgroupFile(String path, String text) {
        return file("sys/fs/cgroup/" + path, text);
    }

    FakeLinux file(String path, String text) {
        counters.remove(path);
        write(path, text);
        return this;
    }

    void tick() {
        seconds++;
        counters.forEach((path, counter) -> {
            counter.total += counter.perSecond;
            write(path, counter.format.replace("%d", "" + Math.round(counter.total)));
        });
        StringBuilder stat = new StringBuilder("cpu  1 2 3 4 5 6 7 8 9 10\n");
        for (int core = 0; core < CORES; core++) {
            busyTicks[core] += 100 * busy[core];
            long ticks = Math.round(busyTicks[core]);
            stat.append("cpu" + core + " " + ticks + " 0 0 " + (100 * seconds - ticks) + " 0 0 0 0 " + ticks + " 0\n");
        }
        write("proc/stat", stat + "intr 1 2 3\nctxt 4\n");
    }

    private FakeLinux counter(String path, String format, double perSecond) {
        Counter counter = counters.computeIfAbsent(path, key -> new Counter());
        counter.format = format;
        counter.perSecond = perSecond;
        return this;
    }

    FakeLinux mount(String top, String dir, String type) {
        mounts.append("30 22 0:26 " + top + " /sys/fs/cgroup/" + dir + " rw,nosuid shared:4 - " + type + "\n");
        cgroupFile(dir + "/cgroup.procs", "");
        return file("proc/self/mountinfo", mounts.toString());
    }

    private void write(String path, String text) {
        try {
            Files.createDirectories(root.resolve(path).getParent());
            Files.writeString(root.resolve(path), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
