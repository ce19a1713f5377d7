package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.chaos.process.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a process had used at one moment, from Linux's {@code /proc}. */
public record Usage(long nanos, double cpuSeconds, double compilerSeconds, double residentMib, long writtenBytes) {
    private static final double TICKS_PER_SECOND = 100;

    public static Usage of(Child child) {
        if (!Files.exists(Path.of("/proc/self/io"))) {
            throw new Missing("Linux's /proc, with I/O accounting");
        }
        Path process = Path.of("/proc", Long.toString(child.pid()));
        try {
            return new Usage(
                    System.nanoTime(),
                    cpuSeconds(Files.readString(process.resolve("stat"))),
                    compilerSeconds(process),
                    (double) field(process.resolve("status"), "VmRSS:") / 1024,
                    field(process.resolve("io"), "write_bytes:"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public double percentOfCoreSince(Usage earlier) {
        return 100 * (cpuSeconds - earlier.cpuSeconds) / secondsSince(earlier);
    }

    public double compilerPercentSince(Usage earlier) {
        return 100 * (compilerSeconds - earlier.compilerSeconds) / secondsSince(earlier);
    }

    public double mibPerDaySince(Usage earlier) {
        return (double) (writtenBytes - earlier.writtenBytes) / (1 << 20) / secondsSince(earlier) * 86_400;
    }

    private double secondsSince(Usage earlier) {
        return (nanos - earlier.nanos) / 1e9;
    }

    private static double compilerSeconds(Path process) throws IOException {
        double seconds = 0;
        try (Stream<Path> threads = Files.list(process.resolve("task"))) {
            for (Path thread : threads.toList()) {
                try {
                    String stat = Files.readString(thread.resolve("stat"));
                    seconds += stat.contains(" CompilerThre") ? cpuSeconds(stat) : 0;
                } catch (IOException e) {
                    // The thread has just ended.
                }
            }
        }
        return seconds;
    }

    private static double cpuSeconds(String stat) {
        String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (double) (Long.parseLong(afterName[11]) + Long.parseLong(afterName[12])) / TICKS_PER_SECOND;
    }

    private static long field(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith(name))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow(() -> new IOException(file + " has no " + name));
    }
}
