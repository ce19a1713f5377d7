package io.evenkeel.chaos.cluster;

import io.evenkeel.chaos.check.Judgement;
import io.evenkeel.chaos.check.Timeline;
import io.evenkeel.chaos.disk.FaultyDisk;
import io.evenkeel.chaos.disk.LogPipe;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.net.Network;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.chaos.workload.NodeProcess;
import io.evenkeel.chaos.workload.Shards;
import io.evenkeel.chaos.workload.Store;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Nodes in their own JVMs, with their network and their store. Different nodes may be handled by different threads. */
public final class Cluster implements AutoCloseable {
    private final Path directory;
    private final Map<String, String> settings;
    private final int namedJobs;
    private final Duration lease;
    private final List<String> ids;
    private final Journal journal = new Journal();
    private final Waits waits;
    private final Store store;
    private final Network network;
    private final Pulse pulse;
    private final SortedSet<String> members;
    private final Map<String, NodeProcess> processes = new ConcurrentHashMap<>();
    /** Each node keeps the member list that it first started with, however stale. */
    private final Map<String, List<String>> lists = new ConcurrentHashMap<>();

    private final Map<String, Release> releases = new ConcurrentHashMap<>();
    private final Map<String, FaultyDisk> disks = new HashMap<>();
    private final Map<String, LogPipe> logs = new HashMap<>();

    public Cluster(int size, Map<String, String> settings, Path directory) throws IOException {
        this(size, 0, settings, directory);
    }

    /** Starts nothing yet. There is room for one node more than {@code size}. */
    public Cluster(int size, int namedJobs, Map<String, String> settings, Path directory) throws IOException {
        this.namedJobs = namedJobs;
        this.directory = Files.createDirectories(directory).toAbsolutePath();
        this.settings = Map.copyOf(settings);
        this.lease = Settings.defaults(NodeSettings.ALL).with(settings).get(NodeSettings.FAILOVER_TIMEOUT);
        this.ids = IntStream.rangeClosed(1, size + 1).mapToObj(n -> "n" + n).toList();
        this.members = new ConcurrentSkipListSet<>(ids.subList(0, size));
        this.waits = new Waits(journal, members, Shards.names(namedJobs), lease);
        this.store = new Store(journal);
        this.network = new Network(ids, this.directory);
        this.pulse = new Pulse(this.directory.resolve("pulse"), journal);
        for (String id : ids) {
            logs.put(id, new LogPipe(this.directory.resolve(id + ".log")));
            if (FaultyDisk.isAvailable()) {
                disks.put(id, new FaultyDisk(this.directory.resolve(id)));
            }
        }
    }

    /** Returns when all of them listen. */
    public void start(Collection<String> nodes) throws InterruptedException {
        long since = System.nanoTime();
        nodes.forEach(this::launch);
        for (String id : nodes) {
            waits.event(id + " to listen", since, event -> event.is(Kind.LISTENING, id));
        }
    }

    /** Returns at once, for a node that may refuse to start. */
    public void launch(String id) {
        processes.put(id, new NodeProcess(specOf(id), store, journal));
    }

    /** The node runs it from its next start. */
    public void install(String id, Release release) {
        releases.put(id, release);
    }

    /** Returns when all of them have gone. */
    public void kill(Collection<String> nodes) {
        nodes.forEach(id -> process(id).signal(Signal.KILL));
        nodes.forEach(id -> process(id).close());
    }

    public void terminate(String id) throws InterruptedException {
        process(id).signal(Signal.TERM);
        waits.completion(id + " to exit on SIGTERM", process(id).ended());
    }

    /** Sets a stopped node's directory aside, where it stays as evidence. */
    public Path wipe(String id) throws IOException {
        return Files.move(
                directory.resolve(id),
                Files.createTempDirectory(directory, "wiped-").resolve(id));
    }

    public void restore(String id, Path wiped) throws IOException {
        Files.move(wiped, directory.resolve(id));
    }

    /** Starts an empty node under the id that is free. */
    public void add() throws InterruptedException {
        String id = spare();
        members.add(id);
        start(List.of(id));
    }

    /** Does away with a node that the cluster has removed. */
    public void forget(String id) throws IOException {
        members.remove(id);
        lists.remove(id);
        kill(List.of(id));
        wipe(id);
    }

    public String spare() {
        return ids.stream().filter(id -> !members.contains(id)).findFirst().orElseThrow();
    }

    /** Far apart, all comfortable, and in no order that a tie between ids could explain. */
    public double usualLoad(String id) {
        return 45 - 4 * ((3 * ids.indexOf(id) + 2) % 11);
    }

    /** A quiet log is written three times a minute. This change of load is written at once, and moves nothing. */
    public void stir(String id) {
        process(id).setLoad(usualLoad(id) + 8);
    }

    public List<String> members() {
        return List.copyOf(members);
    }

    public NodeProcess process(String id) {
        return Objects.requireNonNull(processes.get(id), id);
    }

    /** It stays the same through a node's restarts. */
    public FaultyDisk disk(String id) {
        return Objects.requireNonNull(disks.get(id), "faults of a disk need a C compiler, as cc");
    }

    /** The node's standard error, which stays the same through its restarts. */
    public LogPipe log(String id) {
        return Objects.requireNonNull(logs.get(id), id);
    }

    public Admin admin(String via, Duration patience) {
        return new Admin(network, via, patience);
    }

    public Duration lease() {
        return lease;
    }

    public Journal journal() {
        return journal;
    }

    public Waits waits() {
        return waits;
    }

    public Network network() {
        return network;
    }

    /** Judges the history so far, and leaves it beside the logs as {@code timeline.txt} and {@code events.txt}. */
    public Judgement judge() throws IOException {
        Judgement judgement = new Judgement(journal.events(), lease);
        LocalTime atZero = LocalTime.now(ZoneId.systemDefault()).minusNanos(System.nanoTime());
        Files.write(directory.resolve("timeline.txt"), Timeline.of(judgement, atZero));
        Files.write(
                directory.resolve("events.txt"),
                judgement.events().stream().map(Event::line).toList());
        return judgement;
    }

    private NodeProcess.Spec specOf(String id) {
        Release release = releases.getOrDefault(id, Release.THIS);
        Map<String, String> own = new HashMap<>(settings);
        own.putAll(release.settings());
        own.put("data-dir", directory.resolve(id).toString());
        own.put(
                "members",
                lists.computeIfAbsent(id, first -> members()).stream()
                        .map(m -> m + "=" + network.listed(m))
                        .collect(Collectors.joining(",")));
        List<String> flags = List.of(
                "-Djdk.net.hosts.file=" + network.hostsFile(id),
                // A JVM otherwise remembers an address for 30 s, and a test would only sit that out.
                "-Dsun.net.inetaddr.ttl=1",
                "-Djobs=" + namedJobs,
                "-Dverbose=" + Boolean.getBoolean("verbose"));

        UnaryOperator<List<String>> wrapper = disks.containsKey(id) ? disk(id)::around : UnaryOperator.identity();
        return new NodeProcess.Spec(id, own, usualLoad(id), flags, release.classPath(), wrapper, log(id).path());
    }

    @Override
    public void close() throws IOException {
        kill(processes.keySet());
        for (LogPipe log : logs.values()) {
            log.close();
        }
        pulse.close();
        network.close();
        store.close();
    }
}
