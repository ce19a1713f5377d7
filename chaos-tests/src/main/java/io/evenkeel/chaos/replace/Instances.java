package io.evenkeel.chaos.replace;

import io.evenkeel.chaos.cluster.Stuck;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.net.Network;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.chaos.workload.NodeProcess;
import io.evenkeel.chaos.workload.Store;
import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * Processes with default settings, each with a new id, loopback address and directory. They find each other by one name
 * in a hosts file, which their JVMs cache as they would a DNS answer.
 */
final class Instances implements AutoCloseable {
    private static final String NAME = "peers.chaos.test";

    private record Instance(String host, NodeProcess process) {}

    private final Path directory;
    private final Journal journal;
    private final Store store;
    private final SortedMap<String, Instance> running = new TreeMap<>();
    private final int port = FreePorts.next();
    // A block of its own keeps two runs on one machine apart.
    private final int block = ThreadLocalRandom.current().nextInt(1, 255);
    private int started;

    Instances(Path directory, Journal journal) throws IOException {
        this.directory = directory;
        this.journal = journal;
        this.store = new Store(journal);
    }

    /** Oldest first. */
    List<String> ids() {
        return List.copyOf(running.keySet());
    }

    void start() throws IOException {
        String id = "i" + (1_000 + ++started);
        String host = "127." + block + "." + (100 + started / 250) + "." + (1 + started % 250);
        List<String> hosts = hosts();
        hosts.add(host);
        publish(hosts);
        NodeProcess.Spec spec = new NodeProcess.Spec(
                id,
                Map.of(
                        "discovery.dns", NAME + ":" + port,
                        "address", host + ":" + port,
                        "data-dir", directory.resolve(id).toString()),
                20,
                List.of("-Djdk.net.hosts.file=" + directory.resolve("hosts")),
                System.getProperty("java.class.path"),
                UnaryOperator.identity(),
                directory.resolve(id + ".log"));
        running.put(id, new Instance(host, new NodeProcess(spec, store, journal)));
    }

    /** Returns when it has gone, and DNS no longer has it. */
    void stop(String id, Signal signal) throws IOException, InterruptedException {
        NodeProcess process = Optional.ofNullable(running.get(id)).orElseThrow().process();
        process.signal(signal);
        await(id + " to exit", process.ended()::isDone);
        running.remove(id);
        publish(hosts());
    }

    /**
     * Waits until the running instances are the members, and each is healthy.
     *
     * @return the leader
     */
    String awaitReady() throws InterruptedException {
        long since = System.nanoTime();
        await(
                ids() + " to be the members, and healthy",
                () -> running.keySet().stream().allMatch(id -> isReady(id, since)));
        return journal.await(since, event -> event.is(Kind.ACCEPTED), Waits.PATIENCE)
                .map(Event::source)
                .orElseThrow(() -> giveUp("a write"));
    }

    private boolean isReady(String id, long since) {
        return journal.last(event -> event.is(Kind.HEALTH, id) || event.nanos() < since)
                        .filter(health -> health.nanos() > since && health.token() > 0)
                        .isPresent()
                && journal.last(event -> event.is(Kind.MEMBERS, id))
                        .filter(known -> known.text().equals(String.join(",", running.keySet())))
                        .isPresent();
    }

    private void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + Waits.PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw giveUp(what);
            }
            Thread.sleep(10);
        }
    }

    private Stuck giveUp(String what) {
        journal.add(Kind.STUCK, 0, what);
        return new Stuck("waited in vain for " + what);
    }

    private List<String> hosts() {
        return new ArrayList<>(running.values().stream().map(Instance::host).toList());
    }

    private void publish(List<String> hosts) throws IOException {
        Network.publishHosts(directory.resolve("hosts"), hosts.stream().map(host -> host + " " + NAME));
    }

    @Override
    public void close() throws IOException {
        running.values().forEach(instance -> instance.process().signal(Signal.KILL));
        running.values().forEach(instance -> instance.process().close());
        store.close();
    }
}
