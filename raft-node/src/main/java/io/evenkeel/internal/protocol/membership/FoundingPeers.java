package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The nodes that an empty one may found a cluster with, or join one through: those listed, or those discovered. */
final class FoundingPeers {
    private final Peer self;
    private final MembershipConfig config;
    private final HelloCalls calls;
    private final Discovery discovery;

    /** When each discovered node last spoke for itself, by address. Hearsay would keep a dead one here for ever. */
    private final Map<String, Long> metNanos = new TreeMap<>();

    private List<Peer> others;

    FoundingPeers(NodeRecord record, MembershipConfig config, HelloCalls calls, Discovery discovery, long now) {
        this.self = record.peer();
        this.config = config;
        this.calls = calls;
        this.discovery = discovery;
        this.others = config.listed().stream()
                .filter(peer -> !peer.getId().equals(self.getId()))
                .toList();
        if (config.discovers()) {
            record.founders().forEach(founder -> metNanos.put(founder.getAddress(), now));
        }
    }

    List<Peer> others() {
        return others;
    }

    void heard(HelloReply hello, long now) {
        String address = hello.getPeer().getAddress();
        if (config.discovers()
                && misfit(Discovery.anyoneAt(address), hello).isEmpty()
                && (metNanos.size() < Discovery.MAX_ADDRESSES || metNanos.containsKey(address))) {
            metNanos.put(address, now);
        }
    }

    /** Takes in every address that any of them has found, so that DNS answers which only overlap make one group. */
    void update(long now) {
        if (!config.discovers()) {
            return;
        }
        metNanos.values().removeIf(nanos -> now - nanos > Discovery.MEMORY_NANOS);
        SortedSet<String> addresses = found();
        answers().stream()
                .filter(Hellos::isEmpty)
                .forEach(answer -> addresses.addAll(answer.getNotice().getFoundList()));
        addresses.remove(self.getAddress());
        others = addresses.stream()
                .limit(2 * Discovery.MAX_ADDRESSES)
                .map(Discovery::anyoneAt)
                .toList();
    }

    /** The addresses that this node vouches for. */
    SortedSet<String> found() {
        SortedSet<String> addresses = new TreeSet<>(discovery.addresses());
        addresses.addAll(metNanos.keySet());
        return addresses;
    }

    /** One from each other node that fits, though it may have two addresses. */
    List<HelloReply> answers() {
        Set<String> heard = new HashSet<>(Set.of(Hellos.name(self)));
        return others.stream()
                .flatMap(peer -> calls
                        .answerFrom(peer)
                        .filter(answer -> misfit(peer, answer).isEmpty())
                        .stream())
                .filter(answer -> heard.add(Hellos.name(answer.getPeer())))
                .toList();
    }

    /** Why these nodes, all empty, could not found a cluster even if the silent ones answered. */
    Optional<String> disagreement(HelloReply own, List<HelloReply> answers) {
        return others.stream()
                .flatMap(peer -> calls.answerFrom(peer).flatMap(answer -> misfit(peer, answer)).stream())
                .findFirst()
                .or(() -> config.discovers() ? unlikeDiscovery(own, answers) : unlikeList(own, answers))
                .map(Limits::clip);
    }

    /** Why they are too few. */
    Optional<String> shortfall(int present) {
        if (config.discovers() && discovery.addresses().isEmpty()) {
            return Optional.of("waiting for " + config.discovery() + " to resolve to an address");
        }
        return Optional.of("waiting for %s nodes to found the cluster; there are %s, and %s resolves to %s"
                        .formatted(config.expected(), present, config.discovery(), discovery.addresses()))
                .filter(why -> present < config.expected());
    }

    /** In id order. The rest join afterwards, so the floor is what was expected however many start together. */
    List<HelloReply> foundersAmong(List<HelloReply> all) {
        return all.stream()
                .sorted(Comparator.comparing(hello -> hello.getPeer().getId()))
                .limit(config.discovers() ? config.expected() : all.size())
                .toList();
    }

    /** Why the node at that address is none to found with or to join through. */
    private Optional<String> misfit(Peer asked, HelloReply answer) {
        String id = answer.getPeer().getId();
        if (!config.discovers() && !id.equals(asked.getId())) {
            return Optional.of("members: the node at %s's address calls itself %s".formatted(asked.getId(), id));
        }
        String who = id + " at " + asked.getAddress();
        if (!answer.getName().equals(config.name())) {
            return Optional.of("cluster: %s has %s, but this node has %s"
                    .formatted(who, nameOf(answer.getName()), nameOf(config.name())));
        }
        // A DNS answer can be out of date, and the address now another cluster's.
        boolean isNamesake = !config.name().isEmpty() && !Hellos.isEmpty(answer);
        if (config.discovers() && !isNamesake && !answer.getDiscovery().equals(config.discovery())) {
            return Optional.of("discovery.dns: %s has '%s', but this node has '%s'"
                    .formatted(who, answer.getDiscovery(), config.discovery()));
        }
        return Hellos.isDefeated(answer)
                ? Optional.of("waiting for " + who + ", whose cluster has stopped, to start empty")
                : Optional.empty();
    }

    private static String nameOf(String name) {
        return name.isEmpty() ? "the default name" : "the name " + name;
    }

    private static Optional<String> unlikeList(HelloReply own, List<HelloReply> answers) {
        List<String> ids = Hellos.listedIds(own);
        return answers.stream()
                .filter(answer -> !answer.getListDigest().equals(own.getListDigest()))
                .filter(answer -> !Hellos.listedIds(answer).equals(ids))
                .map(answer -> "members: %s lists %s, but this node lists %s; founders must agree"
                        .formatted(answer.getPeer().getId(), Hellos.listedIds(answer), ids))
                .findFirst();
    }

    private static Optional<String> unlikeDiscovery(HelloReply own, List<HelloReply> answers) {
        Set<String> ids = new HashSet<>(Set.of(own.getPeer().getId()));
        for (HelloReply answer : answers) {
            String who = Hellos.where(answer.getPeer());
            if (!ids.add(answer.getPeer().getId())) {
                return Optional.of("id: " + who + " has the id of another node; give each its own");
            }
            if (answer.getExpected() != own.getExpected()) {
                return Optional.of("discovery.expect: %s has %s, but this node has %s; founders must agree"
                        .formatted(who, answer.getExpected(), own.getExpected()));
            }
        }
        return Optional.empty();
    }
}
