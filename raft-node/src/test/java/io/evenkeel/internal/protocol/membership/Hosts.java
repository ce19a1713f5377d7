package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Membership machines on a made-up network, with a DNS. One thread runs them, and a seed fixes all that happens. */
final class Hosts {
    static final long MILLI = 1_000_000;
    static final long SECOND = 1_000 * MILLI;
    static final Duration LEASE = Duration.ofSeconds(2);

    private record Event(long nanos, long number, Runnable action) {}

    final Random random;
    final Checks checks = new Checks(this);
    final List<String> timeline = new ArrayList<>();

    /** What the discovery name resolves to, on each host that has an answer of its own. The rest get every host's. */
    final Map<String, List<String>> dns = new HashMap<>();

    final Set<Host.Directory> directories = new HashSet<>();
    final Set<String> called = new HashSet<>();
    int hellos;
    int saves;
    long bytes;
    long seatsCarried;
    long now;
    long longestDelayNanos = MILLI;
    long changeNanos = 100 * MILLI;

    /** When any link was last cut. */
    long disturbedNanos = -100 * SECOND;

    private final Map<String, Host> running = new TreeMap<>();
    private final Set<String> cutOff = new HashSet<>();
    private final Map<List<String>, Long> mendedNanos = new HashMap<>();

    private final Set<List<String>> cuts = new HashSet<>();
    private final PriorityQueue<Event> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Event::nanos).thenComparingLong(Event::number));
    private long events;

    Hosts() {
        this(0);
    }

    Hosts(long seed) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    /** @param members as {@code id=host}; the node is the one at that host */
    Host start(String host, String members) {
        return start(host, members, "", true);
    }

    Host start(String host, String members, String name, boolean mayFound) {
        List<Peer> listed = Stream.of(members.split(","))
                .map(member -> member.split("="))
                .map(parts ->
                        Peer.newBuilder().setId(parts[0]).setAddress(parts[1]).build())
                .sorted(Comparator.comparing(Peer::getId))
                .toList();
        Peer self = listed.stream()
                .filter(peer -> peer.getAddress().equals(host))
                .findFirst()
                .orElseThrow();
        return start(self, new MembershipConfig(name, listed, "", 0, mayFound, LEASE, false));
    }

    /** Its id is its host, and it expects three. */
    Host discover(String host) {
        return discover(host, "peers", 3);
    }

    Host discover(String host, String name, int expected) {
        Peer self = Peer.newBuilder().setId(host).setAddress(host).build();
        return start(self, new MembershipConfig("", List.of(), name, expected, true, LEASE, false));
    }

    Host start(Peer self, MembershipConfig setup) {
        return new Host(this, new Host.Directory(NodeRecord.empty(incarnate(self), List.of())), setup);
    }

    Peer incarnate(Peer peer) {
        return peer.toBuilder()
                .setIncarnation(Integer.toHexString(random.nextInt()))
                .build();
    }

    /** Starts one node for each member, and lets them found. */
    List<Host> found(String members, String name) {
        List<Host> founders = Stream.of(members.split(","))
                .map(member -> start(member.substring(member.indexOf('=') + 1), members, name, true))
                .toList();
        run(3.5);
        return founders;
    }

    /** @param names a letter for each host */
    List<Host> foundByDiscovery(String names) {
        List<Host> founders =
                names.chars().mapToObj(Character::toString).map(this::discover).toList();
        await(() -> founders.stream().allMatch(Host::isWell), 8);
        return founders;
    }

    Host join(String host, String members) {
        return admitted(start(host, members));
    }

    Host admitted(Host joiner) {
        await(joiner::isWell, 8);
        run(0.5);
        return joiner;
    }

    /** Between those that are cut off, calls get through. */
    void cutOff(String host) {
        note(host + " is cut off");
        noteCutLinks();
        cutOff.add(host);
    }

    void cut(String from, String to) {
        note(from + " cannot call " + to);
        cuts.add(List.of(from, to));
    }

    void heal() {
        note("healed");
        noteCutLinks();
        cutOff.clear();
        cuts.clear();
    }

    boolean carries(String from, String to) {
        return cutOff.contains(from) == cutOff.contains(to) && (cuts.isEmpty() || !cuts.contains(List.of(from, to)));
    }

    /** Whether calls have got through both ways ever since then. */
    boolean hasLinked(String one, String other, long sinceNanos) {
        return Stream.of(List.of(one, other), List.of(other, one))
                .allMatch(link -> carries(link.get(0), link.get(1))
                        && mendedNanos.getOrDefault(link, Long.MIN_VALUE) <= sinceNanos);
    }

    private void noteCutLinks() {
        for (String from : running.keySet()) {
            for (String to : running.keySet()) {
                if (!carries(from, to)) {
                    mendedNanos.put(List.of(from, to), now);
                }
            }
        }
    }

    Optional<Host> at(String address) {
        return Optional.ofNullable(running.get(address));
    }

    List<Host> running() {
        return List.copyOf(running.values());
    }

    void add(Host host) {
        at(host.address()).ifPresent(Host::kill);
        running.put(host.address(), host);
        directories.add(host.directory);
    }

    void remove(Host host) {
        running.remove(host.address(), host);
    }

    List<String> resolve(String host) {
        return dns.getOrDefault(host, List.copyOf(running.keySet()));
    }

    Optional<Host> raftLeader() {
        return running().stream().filter(host -> host.raft.hasMajority()).findFirst();
    }

    /** The ids of the members, as the Raft leader has them; none while they are changing. */
    List<String> members() {
        return raftLeader().stream()
                .flatMap(leader -> leader.raft.view().members().stream())
                .map(Peer::getId)
                .toList();
    }

    Set<String> calledDuring(double seconds) {
        called.clear();
        run(seconds);
        return Set.copyOf(called);
    }

    void after(long nanos, Runnable action) {
        agenda.add(new Event(now + nanos, events++, action));
    }

    long delay() {
        return random.nextLong(longestDelayNanos);
    }

    void note(String what) {
        timeline.add(now / MILLI + " " + what);
    }

    void run(double seconds) {
        long end = now + (long) (seconds * SECOND);
        while (!agenda.isEmpty() && agenda.element().nanos() <= end) {
            Event event = agenda.remove();
            now = event.nanos();
            if (!cutOff.isEmpty() || !cuts.isEmpty()) {
                disturbedNanos = now;
            }
            event.action().run();
        }
        now = end;
    }

    boolean comesTrue(BooleanSupplier condition, double seconds) {
        for (long end = now + (long) (seconds * SECOND); now < end && !condition.getAsBoolean(); ) {
            run(0.05);
        }
        return condition.getAsBoolean();
    }

    void await(BooleanSupplier condition, double seconds) {
        assertThat(comesTrue(condition, seconds))
                .withFailMessage(() -> "waited in vain\n"
                        + String.join("\n", timeline.subList(Math.max(0, timeline.size() - 14), timeline.size())))
                .isTrue();
    }
}
