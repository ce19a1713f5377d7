package io.evenkeel.internal.protocol.membership;

import static io.evenkeel.internal.protocol.membership.Hosts.SECOND;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Peer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What must hold in every story and every random run. It judges by the world as it is, not by what a node believes. */
final class Checks {
    /** Long enough for calls that were under way to end, and for an empty node to listen. */
    private static final long CALM_NANOS = 5 * SECOND;

    /** Only stories have clusters that are meant to be apart. */
    boolean expectsOneCluster;

    private final Hosts hosts;
    private final Map<String, Integer> foundingSizes = new HashMap<>();
    private final Set<String> led = new HashSet<>();

    /** For a cluster that was founded within reach of another: that one. */
    private final Map<String, String> foundedBeside = new HashMap<>();

    Checks(Hosts hosts) {
        this.hosts = hosts;
    }

    void entering(Host host, NodeRecord entered) {
        require(
                !host.directory.forgotten.contains(entered.cluster()),
                "no amnesia",
                host.id() + " enters a cluster whose log it threw away");
        if (foundingSizes.putIfAbsent(entered.cluster(), entered.founders().size()) == null && expectsOneCluster) {
            List<Host> founders = entered.founders().stream()
                    .flatMap(founder -> hosts.at(founder.getAddress()).stream())
                    .toList();
            hosts.running().stream()
                    .filter(other -> shouldHaveBeenHeard(other, founders))
                    .forEach(other -> foundedBeside.put(entered.cluster(), other.cluster()));
        }
    }

    /** The one limit: founders that are cut off from every node of a cluster, or that cannot know of any. */
    private boolean shouldHaveBeenHeard(Host other, List<Host> founders) {
        long lastStartNanos = founders.stream()
                .mapToLong(founder -> founder.startedNanos)
                .max()
                .orElse(0);
        long sinceNanos = Math.max(hosts.now - CALM_NANOS, lastStartNanos - 2 * SECOND);
        if (!other.isMember()
                || !founders.stream()
                        .allMatch(founder -> hosts.hasLinked(other.address(), founder.address(), sinceNanos))) {
            return false;
        }
        if (other.setup.discovers()) {
            return other.startedNanos <= Math.max(sinceNanos, lastStartNanos)
                    && (other.memberNanos <= sinceNanos
                            || !other.record().founders().isEmpty());
        }
        return other.memberNanos <= sinceNanos;
    }

    void elected(Host leader) {
        led.add(leader.cluster());
        foundedBeside.forEach((younger, older) -> require(
                !led.contains(younger) || !led.contains(older),
                "one cluster",
                younger + " was founded within reach of " + older));
    }

    void reconfiguring(Host leader, List<Peer> members, List<Peer> wanted) {
        List<Peer> removed = leader.raft.removed();
        long kept = members.stream()
                .filter(member -> !Peers.includes(removed, member))
                .count();
        int floor = Math.max(3, Math.max(leader.setup.expected(), foundingSizes.getOrDefault(leader.cluster(), 0)));
        require(wanted.size() >= Math.min(kept, floor), "the floor", wanted.size() + " members would be left");
        Set<String> live = leader.raft.view().live();
        long up = wanted.stream()
                .filter(peer -> !members.contains(peer)
                        || live.contains(peer.getId())
                        || peer.getId().equals(leader.id()))
                .count();
        require(2 * up > wanted.size(), "the majority", up + " of " + wanted.size() + " would be up");
        for (Peer peer : wanted) {
            require(
                    members.contains(peer) || !Peers.includes(removed, peer),
                    "removed for good",
                    peer.getId() + " is back");
        }
        for (Peer peer : members) {
            boolean isSound = hosts.now - hosts.disturbedNanos > CALM_NANOS
                    && hosts.at(peer.getAddress())
                            .filter(host -> host.record().peer().equals(peer) && !host.departing)
                            .filter(host -> hosts.now - host.memberNanos > CALM_NANOS)
                            .isPresent();
            require(
                    !isSound || wanted.contains(peer) || Peers.includes(removed, peer),
                    "no needless drop",
                    peer.getId() + " is well");
        }
    }

    void startingOver(Host host) {
        require(!host.record().admitted(), "no amnesia", host.id() + " throws a member's log away");
    }

    /** A node stops only if it was removed, replaced or defeated. */
    void failing(Host host) {
        if (host.stopped.contains("was removed") && !host.stopped.contains("replaced")) {
            require(
                    hosts.timeline.stream().anyMatch(line -> line.endsWith("to remove " + host.id())),
                    "no false removal",
                    host.stopped);
        }
    }

    static void require(boolean holds, String rule, String what) {
        if (!holds) {
            throw new AssertionError("[" + rule + "] " + what);
        }
    }
}
