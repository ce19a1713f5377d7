package io.evenkeel.internal.protocol.membership;

import static io.evenkeel.internal.protocol.membership.Checks.require;
import static io.evenkeel.internal.protocol.membership.Hosts.MILLI;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random faults from the first start on, and then calm. Half of the runs have member lists, and half discovery. */
final class MembershipRun {
    private static final int FAULTS = 12;
    private static final int MOST_NODES = 7;

    private final long seed;
    private final Hosts hosts;
    private final Random random;
    private final boolean discovers;
    private final int size;

    /** The last process at each address that has not been given up for good. */
    private final Map<String, Host> nodes = new TreeMap<>();

    private final List<Host> wiped = new ArrayList<>();
    private int addresses;

    MembershipRun(long seed) {
        this.seed = seed;
        this.hosts = new Hosts(seed);
        this.random = hosts.random;
        this.discovers = seed % 2 == 1;
        this.size = List.of(1, 2, 3, 3, 3, 5).get(random.nextInt(6));
        hosts.checks.expectsOneCluster = true;
        hosts.longestDelayNanos = List.of(1, 20, 100, 600).get(random.nextInt(4)) * MILLI;
        hosts.changeNanos = List.of(100, 500, 1_500).get(random.nextInt(3)) * MILLI;
    }

    boolean endsWithALeader() {
        try {
            found();
            for (int i = 0; i < FAULTS; i++) {
                hosts.run(random.nextBoolean() ? random.nextDouble(1) : random.nextDouble(7));
                strike();
            }
            return settle();
        } catch (AssertionError | RuntimeException failure) {
            String why =
                    String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
            throw new AssertionError("seed " + seed + ": " + why + "\n" + String.join("\n", hosts.timeline), failure);
        }
    }

    /** Under discovery up to twice as many start as are needed. Each answer has one node in common with the rest. */
    private void found() {
        List<String> all = Stream.generate(this::newAddress)
                .limit(discovers ? size + random.nextInt(Math.min(size, 3) + 2) : size)
                .toList();
        String common = pick(all);
        for (String address : all) {
            if (discovers) {
                List<String> answer = all.stream()
                        .filter(other -> other.equals(common) || random.nextInt(3) == 0)
                        .toList();
                hosts.dns.put(address, List.of());
                hosts.after(
                        MILLI * random.nextInt(3) * random.nextInt(2_000), () -> hosts.dns.replace(address, answer));
            }
            keep(discovers ? hosts.discover(address, "peers", size) : hosts.start(address, listOf(all)));
            hosts.run(random.nextDouble(0.3));
        }
        if (random.nextInt(4) > 0) {
            hosts.run(random.nextDouble(12));
        }
        hosts.dns.clear();
    }

    private void strike() {
        Host node = pick(List.copyOf(nodes.values()));
        switch (random.nextInt(18)) {
            case 0 -> node.kill();
            case 1 -> node.depart(random.nextBoolean());
            case 2, 3 ->
                nodes.values().stream()
                        .filter(down -> !down.isRunning())
                        .toList()
                        .forEach(down -> keep(down.restart()));
            case 4 -> wipe(node);
            case 5 -> wipeFoundersInTurn();
            case 6, 7, 8 -> add();
            case 9, 10 -> replace(node);
            case 11 -> bringBackAnOldDirectory();
            case 12 -> hosts.cutOff(node.address());
            case 13 -> hosts.cut(node.address(), pick(List.copyOf(nodes.keySet())));
            case 14, 15 -> hosts.heal();
            case 16 -> remove(node);
            default ->
                hosts.raftLeader()
                        .ifPresent(leader ->
                                leader.transferRaftLeadership(node.record().peer()));
        }
    }

    private void wipe(Host node) {
        wiped.add(node);
        keep(node.wipeAndRestart());
    }

    private void wipeFoundersInTurn() {
        for (Host node : nodes.values().stream().limit(size).toList()) {
            wipe(node);
            hosts.run(random.nextDouble(0.7));
        }
    }

    /** It keeps the list that it starts with, however stale that becomes. Its DNS answer is stale for a while. */
    private void add() {
        if (nodes.size() < MOST_NODES) {
            String address = newAddress();
            List<String> known = new ArrayList<>(nodes.keySet());
            if (discovers) {
                hosts.dns.put(address, random.nextBoolean() ? List.of() : List.copyOf(known));
                hosts.after(random.nextInt(3_000) * MILLI, () -> hosts.dns.remove(address));
                keep(hosts.discover(address, "peers", size));
            } else {
                String list = listOf(random.nextBoolean() ? known : List.of(pick(known)));
                keep(hosts.start(address, list + "," + listOf(List.of(address))));
            }
        }
    }

    private void replace(Host old) {
        add();
        if (nodes.size() > 1) {
            hosts.run(random.nextBoolean() ? 0 : random.nextDouble(5));
            if (random.nextBoolean()) {
                old.kill();
            } else {
                old.depart(discovers);
            }
            nodes.remove(old.address());
        }
    }

    private void bringBackAnOldDirectory() {
        wiped.stream()
                .filter(old -> nodes.containsKey(old.address()))
                .findFirst()
                .ifPresent(old -> {
                    wiped.remove(old);
                    keep(old.restart());
                });
    }

    /** It stays among the nodes, and so is started again on its directory. */
    private void remove(Host node) {
        hosts.raftLeader()
                .filter(leader ->
                        leader.cluster().equals(node.cluster()) && node.record().admitted())
                .filter(leader -> !Seats.find(
                                leader.record().seats(), node.record().peer())
                        .filter(seat -> seat.getFounder())
                        .isPresent())
                .filter(leader -> !leader.raft.view().members().isEmpty())
                .filter(leader -> MemberChanges.objectionToRemoving(node.id(), leader.raft.view())
                        .isEmpty())
                .ifPresent(leader -> leader.raft.remove(node.record().peer()));
    }

    private boolean settle() {
        hosts.heal();
        hosts.dns.clear();
        hosts.longestDelayNanos = 20 * MILLI;
        hosts.run(5);
        List.copyOf(nodes.values()).stream().filter(node -> !node.isRunning()).forEach(node -> keep(node.restart()));
        hosts.run(4);
        hosts.comesTrue(() -> trouble().isEmpty(), 90);
        trouble().ifPresent(what -> require(false, "liveness", what));
        return hosts.raftLeader().isPresent();
    }

    private Optional<String> trouble() {
        List<Host> running = hosts.running();
        List<Host> leaders =
                running.stream().filter(host -> host.raft.hasMajority()).toList();
        if (leaders.size() > 1) {
            return Optional.of("two clusters go on side by side");
        }
        if (leaders.isEmpty() && (running.stream().anyMatch(this::hasAMajorityRunning) || couldFound(running))) {
            return Optional.of("nobody leads");
        }
        for (Host host : running) {
            if (!host.isWell() && leaders.stream().anyMatch(leader -> canFind(host, leader))) {
                return Optional.of(host.id() + " is not in: " + host.waiting());
            }
            if (!host.isWell() && host.waiting().isEmpty()) {
                return Optional.of(host.id() + " does not say why it waits");
            }
        }
        return Optional.empty();
    }

    /** By the newest log that there is of its cluster, running or not. */
    private boolean hasAMajorityRunning(Host member) {
        ModelRaft.Log newest = hosts.directories.stream()
                .filter(directory -> directory.record.cluster().equals(member.cluster()))
                .map(directory -> directory.log)
                .max(ModelRaft.Log.NEWER)
                .orElseThrow();
        List<Peer> up = hosts.running().stream()
                .filter(host -> host.cluster().equals(member.cluster()))
                .map(host -> host.record().peer())
                .toList();
        return member.directory.log.equals(newest)
                && Peers.includes(newest.members(), member.record().peer())
                && Stream.of(newest.members(), newest.previous())
                        .allMatch(voters -> voters.isEmpty()
                                || 2 * voters.stream().filter(up::contains).count() > voters.size());
    }

    /** With a list, a node that has heard from a cluster waits for all of it, so none of that may have gone. */
    private boolean couldFound(List<Host> running) {
        return running.stream().noneMatch(host -> host.record().admitted())
                && (discovers ? running.size() >= size : running.size() == addresses && addresses == size);
    }

    private boolean canFind(Host host, Host leader) {
        if (!host.cluster().isEmpty() && !host.cluster().equals(leader.cluster())) {
            return false;
        }
        List<Host> listed = host.setup.listed().stream()
                .flatMap(peer -> hosts.at(peer.getAddress()).stream())
                .filter(other -> !other.cluster().isEmpty())
                .toList();
        return discovers
                || Peers.includes(leader.raft.members(), host.record().peer())
                || (listed.stream().anyMatch(Host::isWell)
                        && listed.stream().allMatch(other -> other.cluster().equals(leader.cluster())));
    }

    private void keep(Host node) {
        nodes.put(node.address(), node);
    }

    private String newAddress() {
        return Character.toString('a' + addresses++);
    }

    private static String listOf(List<String> addresses) {
        return addresses.stream().map(address -> address + "=" + address).collect(Collectors.joining(","));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
