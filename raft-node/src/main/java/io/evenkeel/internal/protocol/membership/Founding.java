package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An empty node's search, until it can found a cluster with the nodes in its list, or enter one that runs. */
final class Founding {
    static final String NO_MAJORITY =
            "waiting for a majority of the members to admit it; if that is gone for good, see `evenkeel recover`";

    sealed interface Decision {}

    record Wait(String why) implements Decision {}

    record Pledge(List<Peer> founders) implements Decision {}

    record Enter(NodeRecord record) implements Decision {}

    private final Setup setup;
    private final Calls calls;
    private final List<Peer> others;

    /** The members of clusters that await this node. It founds nothing while any may still be one. */
    private final Map<String, Peer> heardOf = new TreeMap<>();

    private long listeningLeftNanos;
    private @Nullable Long lastNanos;

    Founding(String selfId, Setup setup, Calls calls) {
        this.setup = setup;
        this.calls = calls;
        this.others = setup.listed().stream()
                .filter(peer -> !peer.getId().equals(selfId))
                .toList();
        this.listeningLeftNanos = setup.listeningNanos();
    }

    void greetedBy(HelloReply hello) {
        others.stream()
                .filter(peer -> peer.getId().equals(hello.getPeer().getId()))
                .filter(peer -> calls.answerFrom(peer).map(Hellos::isEmpty).orElse(true) || Hellos.isEmpty(hello))
                .forEach(peer -> calls.refresh(peer, hello));
    }

    void heard(HelloReply hello, HelloReply own) {
        if (Rivalry.awaits(hello, own, setup.listed())) {
            Stream.concat(Seats.current(hello.getSeatsList()).stream(), Stream.of(hello.getPeer()))
                    .filter(peer -> !peer.getId().equals(own.getPeer().getId()))
                    .filter(peer -> heardOf.size() < 2 * Limits.MAX_MEMBERS)
                    .forEach(peer -> heardOf.put(peer.getId(), peer));
        }
    }

    Decision step(NodeRecord record, HelloReply own, long now) {
        // A process that was frozen has not been listening.
        listeningLeftNanos -= lastNanos == null ? 0 : Math.min(now - lastNanos, 2 * Membership.BEAT_NANOS);
        lastNanos = now;
        for (Peer peer : contacts()) {
            // Empty nodes tell the first of them of each change, so asking again only mends a lost hello.
            boolean announces = calls.answerFrom(peer).filter(Hellos::isEmpty).isPresent();
            calls.every(setup.pollNanos() * (announces ? 4 : 1), peer, now);
        }
        List<HelloReply> listed = others.stream()
                .flatMap(peer -> calls
                        .answerFrom(peer)
                        .filter(answer -> misfit(peer, answer).isEmpty())
                        .stream())
                .toList();
        List<HelloReply> settled = latestClusters(listed);
        if (settled.isEmpty()) {
            settled = latestClusters(heardOf.values().stream()
                    .flatMap(peer -> calls.answerFrom(peer).stream())
                    .filter(answer -> Rivalry.awaits(answer, own, setup.listed()))
                    .toList());
        }
        return settled.isEmpty() ? found(record, own, listed) : enter(record, settled, now);
    }

    private List<Peer> contacts() {
        return Stream.concat(others.stream(), heardOf.values().stream()).toList();
    }

    private static List<HelloReply> latestClusters(List<HelloReply> answers) {
        Set<String> recovered = answers.stream()
                .flatMap(answer -> answer.getPredecessorsList().stream())
                .collect(Collectors.toSet());
        return answers.stream()
                .filter(answer -> !Hellos.isEmpty(answer) && !recovered.contains(answer.getCluster()))
                .toList();
    }

    /** Why the node at a listed address is none to found with or to join through. */
    private Optional<String> misfit(Peer listed, HelloReply answer) {
        String id = answer.getPeer().getId();
        if (!id.equals(listed.getId())) {
            return Optional.of("members: the node at %s's address calls itself %s".formatted(listed.getId(), id));
        }
        if (!answer.getName().equals(setup.name())) {
            return Optional.of("cluster: %s has %s, but this node has %s"
                    .formatted(Hellos.where(listed), nameOf(answer.getName()), nameOf(setup.name())));
        }
        return Hellos.isDefeated(answer)
                ? Optional.of("waiting for " + Hellos.where(listed) + ", whose cluster has stopped, to start empty")
                : Optional.empty();
    }

    private static String nameOf(String name) {
        return name.isEmpty() ? "the default name" : "the name " + name;
    }

    private Decision enter(NodeRecord record, List<HelloReply> settled, long now) {
        for (HelloReply answer : settled) {
            if (Peers.includes(answer.getFoundersList(), record.peer())) {
                return entering(record, answer, answer.getFoundersList());
            }
        }
        HelloReply first = settled.get(0);
        for (HelloReply answer : settled) {
            if (!answer.getCluster().equals(first.getCluster())) {
                return new Wait("members: %s and %s belong to different clusters"
                        .formatted(first.getPeer().getId(), answer.getPeer().getId()));
            }
        }
        // Until it is about to be admitted it stays empty, and so free to found anew or to join a recovered cluster.
        Peer leader = Hellos.raftLeaderIn(settled).orElse(null);
        if (leader == null) {
            return new Wait(NO_MAJORITY + calls.failuresAmong(contacts()));
        }
        calls.every(Membership.BEAT_NANOS, leader, now);
        HelloReply verdict = calls.answerFrom(leader)
                .filter(answer -> answer.getCluster().equals(first.getCluster()))
                .orElse(HelloReply.getDefaultInstance());
        if (verdict.getMembersCount() > 0 && verdict.getObjection().isEmpty()) {
            return entering(record, verdict, List.of());
        }
        String cause = verdict.getObjection().isEmpty()
                ? calls.failuresAmong(List.of(leader))
                : ": " + Limits.clip(verdict.getObjection());
        return new Wait(waitingFor(leader) + cause);
    }

    static String waitingFor(Peer raftLeader) {
        return "waiting for " + raftLeader.getId() + " to admit it";
    }

    private static Enter entering(NodeRecord record, HelloReply member, List<Peer> founders) {
        return new Enter(record.in(member.getCluster(), List.copyOf(founders), Origin.of(member))
                .with(Seats.in(member)));
    }

    /** Everyone must be present and empty: a majority alone could be wiped members of a cluster that still runs. */
    private Decision found(NodeRecord record, HelloReply own, List<HelloReply> listed) {
        Optional<String> obstacle = misfitListed()
                .or(() -> forbidden(own, listed))
                .or(() -> disagreement(own, listed))
                .or(this::absence);
        if (obstacle.isPresent()) {
            return new Wait(obstacle.get());
        }
        if (listeningLeftNanos > 0) {
            return new Wait("listening for a running cluster before it founds one");
        }
        List<HelloReply> all = Stream.concat(Stream.of(own), listed.stream())
                .sorted(Comparator.comparing(hello -> hello.getPeer().getId()))
                .toList();
        List<Peer> founders = all.stream().map(HelloReply::getPeer).toList();
        if (!record.founders().equals(founders)) {
            return new Pledge(founders);
        }
        if (all.stream().anyMatch(hello -> hello.getFoundersCount() == 0)
                || !all.stream().allMatch(hello -> hello.getFoundersList().equals(founders))) {
            return new Wait("waiting for the other founders to agree");
        }
        long foundedMillis =
                all.stream().mapToLong(HelloReply::getFoundedMillis).max().orElseThrow();
        return new Enter(record.in(clusterOf(founders), founders, Origin.foundedAt(foundedMillis))
                .with(Seats.ofFounders(all)));
    }

    private Optional<String> misfitListed() {
        return others.stream()
                .flatMap(peer -> calls.answerFrom(peer).flatMap(answer -> misfit(peer, answer)).stream())
                .map(Limits::clip)
                .findFirst();
    }

    private Optional<String> forbidden(HelloReply own, List<HelloReply> listed) {
        return Stream.concat(Stream.of(own), listed.stream())
                .filter(HelloReply::getNeverFounds)
                .map(hello -> "waiting for a running cluster, since "
                        + hello.getPeer().getId() + " has bootstrap=never" + calls.failuresAmong(others))
                .findFirst();
    }

    private static Optional<String> disagreement(HelloReply own, List<HelloReply> listed) {
        List<String> ids = Hellos.listedIds(own);
        return listed.stream()
                .filter(answer -> !answer.getListDigest().equals(own.getListDigest()))
                .filter(answer -> !Hellos.listedIds(answer).equals(ids))
                .map(answer -> Limits.clip("members: %s lists %s, but this node lists %s; founders must agree"
                        .formatted(answer.getPeer().getId(), Hellos.listedIds(answer), ids)))
                .findFirst();
    }

    private Optional<String> absence() {
        List<Peer> missing = silent(others);
        if (!missing.isEmpty()) {
            return Optional.of("waiting for " + ids(missing) + " to found the cluster" + calls.failuresAmong(missing));
        }
        List<Peer> unheard = silent(List.copyOf(heardOf.values()));
        if (unheard.isEmpty()) {
            return Optional.empty();
        }
        String failures = calls.failuresAmong(unheard);
        return Optional.of("waiting for " + ids(unheard) + " of the cluster that it has heard from" + failures
                + (failures.isEmpty() ? "" : "; if that cluster is gone for good, start this node again"));
    }

    private List<Peer> silent(List<Peer> peers) {
        return peers.stream().filter(peer -> calls.answerFrom(peer).isEmpty()).toList();
    }

    private static String ids(List<Peer> peers) {
        return peers.stream().map(Peer::getId).collect(Collectors.joining(", "));
    }

    /** Every founder computes the same identity, and no later set of data directories ever will. */
    private static String clusterOf(List<Peer> founders) {
        return Hellos.digest(founders.stream()
                .map(peer -> peer.getId() + "~" + peer.getIncarnation())
                .toList());
    }
}
