package io.evenkeel.testing;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leader;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.runtime.Node;
import io.evenkeel.internal.runtime.NodeBuilder;
import io.evenkeel.internal.transport.FreePorts;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Real nodes named {@code n1}, {@code n2} and so on, on free loopback ports and in a temporary directory. The lease is
 * 1 s, a cycle 100 ms, and every load 10 until a test sets it.
 *
 * <pre>{@code
 * try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.whileLeader(work))) {
 *     Leader first = cluster.awaitLeader();
 *     cluster.setLoad(first.id(), 95);
 *     Leader second = cluster.awaitLeaderAfter(first);
 * }
 * }</pre>
 */
public final class TestCluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Path directory;
    private final BiConsumer<String, Evenkeel.Builder> customise;
    private final SortedMap<String, String> addresses = new ConcurrentSkipListMap<>();
    private final Map<String, List<String>> listed = new ConcurrentHashMap<>();
    private final SortedMap<String, Node> running = new ConcurrentSkipListMap<>();
    private final Map<String, Double> loads = new ConcurrentHashMap<>();
    private final Set<String> withOwnLoad = ConcurrentHashMap.newKeySet();
    private final Set<List<String>> cuts = ConcurrentHashMap.newKeySet();

    private TestCluster(Path directory, BiConsumer<String, Evenkeel.Builder> customise) {
        this.directory = directory;
        this.customise = customise;
    }

    public static TestCluster start(int size) {
        return start(size, (id, node) -> {});
    }

    /**
     * Starts the nodes, without waiting for a leader.
     *
     * @param customise given each node's id and builder whenever that node starts, to add work, listeners or settings
     */
    public static TestCluster start(int size, BiConsumer<String, Evenkeel.Builder> customise) {
        TestCluster cluster;
        try {
            cluster = new TestCluster(Files.createTempDirectory("evenkeel-test"), customise);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            IntStream.rangeClosed(1, size).forEach(number -> cluster.assignAddress("n" + number));
            cluster.addresses.keySet().forEach(cluster::launch);
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** The ids of the running nodes. */
    public List<String> ids() {
        return List.copyOf(running.keySet());
    }

    public Evenkeel node(String id) {
        return runningNode(id);
    }

    /** A node's gRPC address, as {@code host:port}. */
    public String endpoint(String id) {
        return Optional.ofNullable(addresses.get(id))
                .orElseThrow(() -> new IllegalArgumentException(id + " is not one of " + addresses.keySet()));
    }

    /** Every node's gRPC address, separated by commas. */
    public String endpoints() {
        return String.join(",", addresses.values());
    }

    public Path dataDir(String id) {
        return directory.resolve(id);
    }

    /** From 0 to 100, or NaN for a missing sample. */
    public void setLoad(String id, double load) {
        endpoint(id);
        if (withOwnLoad.contains(id) && running.containsKey(id)) {
            throw new IllegalStateException(id + " has a load source of its own; change what that returns");
        }
        loads.put(id, load);
    }

    /** Waits until a node holds the lease, and every running node that is not cut off from it knows so. */
    public Leader awaitLeader() {
        return awaitLeader(Jobs.DEFAULT);
    }

    /** Likewise for a named job. */
    public Leader awaitLeader(String job) {
        return awaitLeader(job, leader -> true);
    }

    /** Waits for a later turn than that one, which may be the same node's. */
    public Leader awaitLeaderAfter(Leader earlier) {
        return awaitLeaderAfter(Jobs.DEFAULT, earlier);
    }

    /** Likewise for a named job. */
    public Leader awaitLeaderAfter(String job, Leader earlier) {
        return awaitLeader(job, leader -> leader.token() > earlier.token());
    }

    /** Closes a node, which hands over first if it leads. */
    public void stop(String id) {
        runningNode(id).close();
        running.remove(id);
    }

    /** Stops a node with no hand-over, so that the others see a crash. */
    public void kill(String id) {
        runningNode(id).halt();
        running.remove(id);
    }

    /**
     * Starts a node on its data directory, after stopping it if it runs. A new id joins the cluster. Each node goes on
     * listing the members that there were when it first started.
     */
    public void restart(String id) {
        if (running.containsKey(id)) {
            stop(id);
        }
        if (!addresses.containsKey(id)) {
            assignAddress(id);
        }
        launch(id);
    }

    /** Kills a node and deletes its data. Restarted, it joins as its own replacement. */
    public void wipe(String id) {
        endpoint(id);
        if (running.containsKey(id)) {
            kill(id);
        }
        delete(dataDir(id));
    }

    /** Stops a node, and starts it on its data directory at a new address. The others are not told. */
    public void move(String id) {
        stop(id);
        assignAddress(id);
        launch(id);
    }

    /** Cuts a node off from all the others. Clients still reach it. */
    public void cutOff(String id) {
        addresses.keySet().forEach(other -> {
            cut(id, other);
            cut(other, id);
        });
    }

    /** Refuses the calls that one node makes to another, in that direction only. */
    public void cut(String from, String to) {
        endpoint(from);
        endpoint(to);
        if (!from.equals(to)) {
            cuts.add(List.of(from, to));
        }
    }

    /** Undoes every cut. */
    public void heal() {
        cuts.clear();
    }

    /** Kills every node and deletes the directory. */
    @Override
    public void close() {
        running.values().forEach(Node::beginHalt);
        ids().forEach(this::kill);
        delete(directory);
    }

    private void assignAddress(String id) {
        addresses.put(id, "127.0.0.1:" + FreePorts.next());
    }

    private void launch(String id) {
        // Any later start may be a wiped member's, which has to listen as it would in production.
        boolean isFirstStart = !listed.containsKey(id);
        String members = listed.computeIfAbsent(id, first -> List.copyOf(addresses.keySet())).stream()
                .map(member -> member + "=" + addresses.get(member))
                .collect(Collectors.joining(","));
        NodeBuilder builder = new NodeBuilder().reachableFrom(caller -> !cuts.contains(List.of(caller, id)));
        builder.onFreshPorts(isFirstStart)
                .id(id)
                .members(members)
                .dataDir(dataDir(id))
                .set("failover-timeout", "1s")
                .set("policy.cycle", "100ms");
        customise.accept(id, builder);
        if (builder.hasLoadSource()) {
            withOwnLoad.add(id);
        } else {
            withOwnLoad.remove(id);
            builder.load(() -> loads.getOrDefault(id, 10.0));
        }
        running.put(id, builder.start());
    }

    private Leader awaitLeader(String job, Predicate<Leader> wanted) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            Optional<Leader> leader = running.values().stream()
                    .filter(node -> node.leadership(job).isPresent())
                    .flatMap(node -> node.leader(job).stream())
                    .filter(wanted.and(known -> isKnownToAll(job, known)))
                    .findFirst();
            if (leader.isPresent()) {
                return leader.get();
            }
            try {
                Thread.sleep(5);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw new IllegalStateException(running.values().stream()
                .map(node -> node.id() + ": " + node.leader(job) + ", "
                        + node.status().getExplanation())
                .collect(Collectors.joining("; ", "no such leader of " + job + " came. ", "")));
    }

    private boolean isKnownToAll(String job, Leader leader) {
        return running.values().stream()
                .filter(node -> !node.hasFailed() && !cuts.contains(List.of(leader.id(), node.id())))
                .allMatch(node -> node.leader(job).equals(Optional.of(leader)) && hasLogged(node, job, leader));
    }

    /** A successor can lead before its own history shows that. */
    private static boolean hasLogged(Node node, String job, Leader leader) {
        JobState logged = node.cluster().jobs().get(job);
        return logged != null && logged.getToken() == leader.token();
    }

    private Node runningNode(String id) {
        return Optional.ofNullable(running.get(id))
                .orElseThrow(() -> new IllegalArgumentException(id + " is not running; " + ids() + " are"));
    }

    private static void delete(Path tree) {
        try {
            Disk.deleteTree(tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
