package io.evenkeel.internal.membership;

import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an empty node does, given the answers of the members in its list. */
final class Founding {
    static final String NO_MAJORITY =
            "waiting for a majority of the members to admit it; if that is gone for good, see `evenkeel recover`";

    sealed interface Decision {}

    record Wait(String why) implements Decision {}

    /** @param founders empty if this node is to join rather than found */
    record Enter(String cluster, List<Peer> founders, List<String> predecessors) implements Decision {}

    private Founding() {}

    /**
     * @param listed as {@code id=host:port}, in id order
     * @param answers by listed id, without this node's own
     */
    static Decision decide(Peer self, List<String> listed, Map<String, HelloReply> answers) {
        for (Map.Entry<String, HelloReply> answer : answers.entrySet()) {
            Peer peer = answer.getValue().getPeer();
            if (!peer.getId().equals(answer.getKey())) {
                return new Wait("members: the node at %s's address calls itself %s"
                        .formatted(answer.getKey(), Limits.clip(peer.getId())));
            }
        }
        List<HelloReply> settled = answers.values().stream()
                .filter(answer -> !answer.getCluster().isEmpty())
                .filter(answer -> answers.values().stream()
                        .noneMatch(other -> other.getPredecessorsList().contains(answer.getCluster())))
                .toList();
        return settled.isEmpty() ? found(self, listed, answers) : enter(self, settled);
    }

    private static Decision enter(Peer self, List<HelloReply> settled) {
        for (HelloReply answer : settled) {
            if (answer.getFoundersList().stream().anyMatch(founder -> PeerNames.same(founder, self))) {
                return new Enter(answer.getCluster(), answer.getFoundersList(), List.of());
            }
        }
        HelloReply first = settled.get(0);
        for (HelloReply answer : settled) {
            if (!answer.getCluster().equals(first.getCluster())) {
                return new Wait("members: %s and %s belong to different clusters"
                        .formatted(first.getPeer().getId(), answer.getPeer().getId()));
            }
        }
        // Staying empty leaves this node free to join the cluster that `recover` makes of that one.
        if (settled.stream().noneMatch(HelloReply::hasRaftLeader)) {
            return new Wait(NO_MAJORITY);
        }
        return new Enter(first.getCluster(), List.of(), first.getPredecessorsList());
    }

    /** Everyone must be present and empty: a majority alone could be wiped members of a cluster that still runs. */
    private static Decision found(Peer self, List<String> listed, Map<String, HelloReply> answers) {
        List<String> ids = idsOf(listed);
        for (HelloReply answer : answers.values()) {
            if (!idsOf(answer.getListedList()).equals(ids)) {
                return new Wait(Limits.clip("members: %s lists %s, but this node lists %s; founders must agree"
                        .formatted(answer.getPeer().getId(), idsOf(answer.getListedList()), ids)));
            }
        }
        List<String> missing = ids.stream()
                .filter(id -> !id.equals(self.getId()) && !answers.containsKey(id))
                .toList();
        if (!missing.isEmpty()) {
            return new Wait("waiting for " + String.join(", ", missing) + " to found the cluster");
        }
        List<Peer> founders = Stream.concat(
                        Stream.of(self), answers.values().stream().map(HelloReply::getPeer))
                .sorted(Comparator.comparing(Peer::getId))
                .toList();
        return new Enter(clusterOf(founders), founders, List.of());
    }

    /** Every founder computes the same identity, and no later set of data directories ever will. */
    static String clusterOf(List<Peer> founders) {
        String names = founders.stream().map(PeerNames::of).collect(Collectors.joining(","));
        return UUID.nameUUIDFromBytes(names.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private static List<String> idsOf(List<String> listed) {
        return listed.stream().map(member -> member.split("=", 2)[0]).toList();
    }
}
