package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.chaos.disk.FaultyDisk;
import io.evenkeel.chaos.process.Child;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Nodes as they idle in production: each load wavers, and Prometheus scrapes them. Their syncs are counted. */
public final class MonitoredDaemons implements Servers {
    public static final double LOAD = 20;
    public static final double NOISE = 2;
    public static final int SCRAPE_SECONDS = 15;

    private final Lab lab;
    private final Members members;
    private final Map<String, FaultyDisk> disks = new LinkedHashMap<>();
    private final Map<String, Path> loads = new LinkedHashMap<>();
    private final Daemons daemons;
    private final Future<?> monitor;

    public MonitoredDaemons(Lab lab, int size) throws IOException {
        if (!FaultyDisk.isAvailable()) {
            throw new Missing("Linux and cc");
        }
        this.lab = lab;
        this.members = new Members(lab, size);
        for (String id : members.ids()) {
            disks.put(id, new FaultyDisk(members.dataDir(id), fileInMemory(lab)));
            loads.put(id, fileInMemory(lab));
        }
        waver();
        this.daemons = new Daemons(lab, members, this::command);
        this.monitor = lab.aside(this::monitor);
    }

    /** On a disk, its writes would count as the nodes'. */
    private static Path fileInMemory(Lab lab) throws IOException {
        Path file = Files.createTempFile(Path.of("/dev/shm"), "evenkeel-", "");
        lab.own(() -> Files.delete(file));
        return file;
    }

    private List<String> command(String id, List<String> serve) {
        List<String> command = new ArrayList<>(serve);
        command.addAll(List.of("--set", "load.file=" + loads.get(id)));
        return Objects.requireNonNull(disks.get(id)).around(command);
    }

    /** Returns only by failing. */
    private Void monitor() throws Exception {
        daemons.awaitAll(lab);
        for (int second = 0; ; second++) {
            waver();
            if (second % SCRAPE_SECONDS == 0) {
                scrape();
            }
            Thread.sleep(1_000);
        }
    }

    /** Of one width, and over the old figure, so that no node finds its file empty. */
    private void waver() throws IOException {
        for (Path file : loads.values()) {
            double load = ThreadLocalRandom.current().nextDouble(LOAD - NOISE, LOAD + NOISE);
            Files.writeString(file, String.format(Locale.ROOT, "%.1f", load), StandardOpenOption.WRITE);
        }
    }

    private void scrape() throws IOException {
        for (String id : members.ids()) {
            URI metrics = URI.create("http://127.0.0.1:" + members.httpPort(id) + "/metrics");
            try (InputStream body = metrics.toURL().openStream()) {
                body.transferTo(OutputStream.nullOutputStream());
            }
        }
    }

    /** Each node's so far. It fails if the wavering or the scraping has. */
    public List<Long> syncs() throws ExecutionException, InterruptedException {
        if (monitor.isDone()) {
            monitor.get();
        }
        return disks.values().stream().map(FaultyDisk::syncs).toList();
    }

    @Override
    public List<Child> processes() {
        return daemons.processes();
    }

    @Override
    public void awaitLeader() throws Exception {
        daemons.awaitLeader();
    }
}
