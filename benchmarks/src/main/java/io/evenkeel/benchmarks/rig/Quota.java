package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.chaos.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A new control group with a CPU limit, standing in for one machine. Closing it removes the group. */
public final class Quota implements AutoCloseable {
    private static final Path MOUNTS = Path.of("/sys/fs/cgroup");
    private static final int PERIOD_MICROS = 100_000;

    private final List<Path> made = new ArrayList<>();
    private final boolean unified = Files.exists(MOUNTS.resolve("cgroup.controllers"));

    /** Starts with one whole core. */
    public Quota(Lab lab) {
        String name = "evenkeel-bench-" + ProcessHandle.current().pid() + "-"
                + lab.fresh("quota").getFileName();
        try {
            for (Path home : ownGroups()) {
                // Under version 2, a group that holds processes cannot pass a controller down, unless it is the root.
                Path parent =
                        unified && !home.equals(MOUNTS) ? home.resolve("..").normalize() : home;
                made.add(Files.createDirectory(parent.resolve(name)));
            }
            limit(100);
        } catch (IOException e) {
            close();
            throw new Missing("the right to make a control group with a CPU limit (" + e + ")");
        }
    }

    /** Version 1 may limit in one hierarchy, count use in a second and count stalls in a third. */
    private List<Path> ownGroups() throws IOException {
        List<Path> groups = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("/proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            if (fields[1].matches("|cpu|cpuacct|cpu,cpuacct")) {
                String hierarchy = fields[1].isEmpty() && !unified ? "unified" : fields[1];
                groups.add(Path.of(MOUNTS.toString(), hierarchy, fields[2]));
            }
        }
        return groups.stream().filter(Files::isDirectory).toList();
    }

    public void limit(int percentOfCore) throws IOException {
        int micros = PERIOD_MICROS / 100 * percentOfCore;
        Path file = made.stream()
                .map(group -> group.resolve(unified ? "cpu.max" : "cpu.cfs_quota_us"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IOException("no cpu controller"));
        Files.writeString(file, Integer.toString(micros));
    }

    public void add(Child child) throws IOException {
        for (Path group : made) {
            Files.writeString(group.resolve("cgroup.procs"), Long.toString(child.pid()));
        }
    }

    /** The processes in it must have ended. */
    @Override
    public void close() {
        for (Path group : made) {
            try {
                Files.deleteIfExists(group);
            } catch (IOException e) {
                System.err.println("bench: could not remove a control group: " + e);
            }
        }
    }
}
