package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An empty node's search, until it can found a cluster with its {@link FoundingPeers}, or enter one that runs. */
final class Founding {
    /** Makes polling rarer in a crowd, so that thirty nodes do not swamp each other. */
    private static final long POLL_NANOS_PER_NODE = 80_000_000;
    /** In a sound founding all agree sooner, and naming each straggler would only fill the log. */
    private static final long OVERDUE_NANOS = 20 * Membership.BEAT_NANOS;

    sealed interface Decision {}

    record Wait(String why) implements Decision {}

    record Pledge(List<Peer> founders) implements Decision {}

    record Enter(NodeRecord record) implements Decision {}

    private final MembershipConfig config;
    private final HelloCalls calls;
    private final WaitReasons waitReasons;
    private final FoundingPeers peers;

    /** The members of clusters that await this node. It founds nothing while any may still be one. */
    private final Map<String, Peer> heardOf = new TreeMap<>();

    /** The Raft leader that it is applying to. */
    private @Nullable Peer leader;

    private long heardNanos;
    private long listeningLeftNanos;
    private long lastNanos;
    private long pledgedNanos;

    Founding(NodeRecord record, MembershipConfig config, HelloCalls calls, Discovery discovery, long now) {
        this.config = config;
        this.calls = calls;
        this.waitReasons = new WaitReasons(calls);
        this.peers = new FoundingPeers(record, config, calls, discovery, now);
        this.listeningLeftNanos = config.listeningNanos();
        this.lastNanos = now;
        this.pledgedNanos = now;
    }

    List<String> found() {
        return List.copyOf(peers.found());
    }

    /** A greeting may be late, and does not show that an address reaches its sender, so only answers count. */
    void greetedBy(HelloReply hello, long now) {
        boolean hasMovedOn = hello.getFoundersCount() > 0 || !Hellos.isEmpty(hello);
        Peer sender = hello.getPeer();
        Stream.concat(contacts().stream(), Stream.ofNullable(leader))
                .filter(peer ->
                        peer.getId().equals(sender.getId()) || peer.getAddress().equals(sender.getAddress()))
                .filter(peer -> !calls.answerFrom(peer).equals(Optional.of(hello)))
                .forEach(peer -> {
                    if (hasMovedOn) {
                        calls.now(peer);
                    } else {
                        calls.every(0, peer, now);
                    }
                });
    }

    void heard(HelloReply hello, HelloReply own, long now) {
        peers.heard(hello, now);
        if (SplitBrain.awaits(hello, own, config.listed())) {
            heardNanos = now;
            Stream.concat(Seats.current(hello.getSeatsList()).stream(), Stream.of(hello.getPeer()))
                    .filter(peer -> !peer.getId().equals(own.getPeer().getId()))
                    .filter(peer -> heardOf.size() < 2 * Limits.MAX_MEMBERS)
                    .forEach(peer -> heardOf.put(peer.getId(), peer));
        }
    }

    Decision step(NodeRecord record, HelloReply own, long now) {
        // A process that was frozen has not been listening.
        listeningLeftNanos -= Math.min(now - lastNanos, 2 * Membership.BEAT_NANOS);
        lastNanos = now;
        peers.update(now);
        if (config.discovers() && now - heardNanos > Discovery.MEMORY_NANOS) {
            heardOf.clear();
        }
        List<Peer> contacts = contacts();
        long pollNanos = Math.max(Membership.BEAT_NANOS, peers.others().size() * POLL_NANOS_PER_NODE);
        for (Peer peer : contacts) {
            // Empty nodes tell the first founder of each pledge, so asking again mostly mends a lost hello.
            boolean isEmpty = calls.answerFrom(peer).filter(Hellos::isEmpty).isPresent();
            calls.every(pollNanos * (isEmpty ? 4 : 1), peer, now);
        }
        List<HelloReply> answers = peers.answers();
        List<HelloReply> settled = latestClusters(answers);
        if (settled.isEmpty()) {
            settled = latestClusters(calls.answersFrom(heardOf.values()).stream()
                    .filter(answer -> SplitBrain.awaits(answer, own, config.listed()))
                    .toList());
        }
        return settled.isEmpty() ? found(record, own, answers, now) : enter(record, settled, now);
    }

    private List<Peer> contacts() {
        return Stream.concat(peers.others().stream(), heardOf.values().stream()).toList();
    }

    private List<HelloReply> latestClusters(List<HelloReply> answers) {
        Set<String> recovered = answers.stream()
                .flatMap(answer -> answer.getPredecessorsList().stream())
                .collect(Collectors.toSet());
        List<HelloReply> latest = answers.stream()
                .filter(answer -> !Hellos.isEmpty(answer) && !recovered.contains(answer.getCluster()))
                .toList();
        // Nobody chose the nodes that DNS gives, so what is left of a dead cluster must not stand in the way.
        List<HelloReply> led = latest.stream().filter(HelloReply::hasRaftLeader).toList();
        return config.discovers() && !led.isEmpty() ? led : latest;
    }

    private Decision enter(NodeRecord record, List<HelloReply> settled, long now) {
        for (HelloReply answer : settled) {
            if (Peers.includes(answer.getFoundersList(), record.peer())) {
                return entering(record, answer, answer.getFoundersList());
            }
        }
        HelloReply first = Collections.max(settled, Comparator.comparingLong(HelloReply::getTerm));
        for (HelloReply answer : settled) {
            if (!answer.getCluster().equals(first.getCluster())) {
                return new Wait("members: %s and %s belong to different clusters"
                        .formatted(Hellos.where(first.getPeer()), Hellos.where(answer.getPeer())));
            }
        }
        // Until it is invited it stays empty, and so free to found anew or to join a recovered cluster.
        List<Peer> members = Seats.current(first.getSeatsList());
        List<HelloReply> fellows = new ArrayList<>(settled);
        calls.answersFrom(members).stream()
                .filter(answer -> answer.getCluster().equals(first.getCluster()))
                .forEach(fellows::add);
        Peer leader = Hellos.raftLeaderIn(fellows).orElse(null);
        this.leader = leader;
        if (leader == null || calls.foundOtherThan(first.getCluster(), leader)) {
            members.forEach(member -> calls.every(4 * Membership.BEAT_NANOS, member, now));
        }
        if (leader == null) {
            return new Wait(waitReasons.forElection(members, first.getCluster(), true));
        }
        calls.every(Membership.BEAT_NANOS, leader, now);
        return waitReasons.objection(leader, record.peer(), first.getCluster()).isEmpty()
                ? entering(record, calls.answerFrom(leader).orElseThrow(), List.of())
                : new Wait(waitReasons.forAdmission(leader, record.peer(), first.getCluster()));
    }

    private static Enter entering(NodeRecord record, HelloReply member, List<Peer> founders) {
        return new Enter(record.in(member.getCluster(), List.copyOf(founders), ClusterOrigin.of(member))
                .with(Seats.in(member)));
    }

    /** Everyone must be present and empty: a majority alone could be wiped members of a cluster that still runs. */
    private Decision found(NodeRecord record, HelloReply own, List<HelloReply> answers, long now) {
        List<HelloReply> all = Stream.concat(Stream.of(own), answers.stream()).toList();
        Optional<String> obstacle = forbidden(all)
                .or(() -> peers.disagreement(own, answers))
                .or(this::absence)
                .or(() -> peers.shortfall(all.size()));
        if (obstacle.isPresent()) {
            return new Wait(obstacle.get());
        }
        if (listeningLeftNanos > 0) {
            return new Wait("listening for a running cluster before it founds one");
        }
        List<HelloReply> chosen = peers.foundersAmong(all);
        List<Peer> founders = chosen.stream().map(HelloReply::getPeer).toList();
        if (!record.founders().equals(founders)) {
            pledgedNanos = now;
            return new Pledge(founders);
        }
        if (!haveAgreed(all, founders) || !founders.contains(record.peer())) {
            return new Wait(
                    WaitReasons.forAgreement(founders, now - pledgedNanos > OVERDUE_NANOS ? answers : List.of()));
        }
        long foundedMillis =
                chosen.stream().mapToLong(HelloReply::getFoundedMillis).max().orElseThrow();
        // Every founder computes the same identity, and no later set of data directories ever will.
        String cluster = Hellos.digest(founders.stream().map(Hellos::name).toList());
        return new Enter(record.in(cluster, founders, ClusterOrigin.founded(foundedMillis, founders.size()))
                .with(Seats.ofFounders(chosen)));
    }

    /** Each must say so after this node's own pledge, or two could found on each other's earlier words. */
    private boolean haveAgreed(List<HelloReply> all, List<Peer> founders) {
        if (all.stream().anyMatch(hello -> hello.getFoundersCount() == 0)
                || !all.stream().allMatch(hello -> hello.getFoundersList().equals(founders))) {
            return false;
        }
        List<Peer> unasked = peers.others().stream()
                .filter(peer -> !calls.hasNewsSince(pledgedNanos, peer))
                .toList();
        unasked.forEach(peer -> calls.every(0, peer, lastNanos));
        return unasked.isEmpty();
    }

    private Optional<String> forbidden(List<HelloReply> all) {
        return all.stream()
                .filter(HelloReply::getNeverFounds)
                .map(hello -> "waiting for a running cluster, since "
                        + hello.getPeer().getId() + " has bootstrap=never" + waitReasons.failuresAmong(peers.others()))
                .findFirst();
    }

    private Optional<String> absence() {
        List<Peer> missing = silent(peers.others());
        if (!missing.isEmpty()) {
            String failures = waitReasons.failuresAmong(missing);
            // Until a call has failed, it does not know that there is no cluster.
            return Optional.of("waiting for " + WaitReasons.names(missing)
                    + (failures.isEmpty() ? " to answer" : " to found the cluster" + failures));
        }
        List<Peer> unheard = silent(List.copyOf(heardOf.values()));
        if (unheard.isEmpty()) {
            return Optional.empty();
        }
        String failures = waitReasons.failuresAmong(unheard);
        boolean isForGood = !failures.isEmpty() && !config.discovers();
        return Optional.of("waiting for " + WaitReasons.names(unheard) + " of the cluster that it has heard from"
                + failures + (isForGood ? "; if that cluster is gone for good, start this node again" : ""));
    }

    private List<Peer> silent(List<Peer> asked) {
        return asked.stream().filter(peer -> calls.answerFrom(peer).isEmpty()).toList();
    }
}
