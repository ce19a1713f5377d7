package io.evenkeel.internal.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Which changes of membership the Raft leader allows. Each method gives the new members or throws a gRPC status. */
final class MemberChanges {
    private MemberChanges() {}

    static List<Peer> adding(Peer joiner, RaftView raft, Predicate<Peer> isGone) {
        List<Peer> members = new ArrayList<>(settledMembers(raft));
        if (Peers.includes(members, joiner)) {
            return members;
        }
        if (isUp(joiner.getId(), raft)) {
            throw Replies.refusal(
                    Status.ALREADY_EXISTS,
                    "another running node has the id " + joiner.getId()
                            + "; stop that one, or give this one an id of its own");
        }
        members.removeIf(member -> member.getId().equals(joiner.getId()) && isGone.test(member));
        if (members.stream().anyMatch(member -> member.getId().equals(joiner.getId()))) {
            throw Replies.refusal(Status.UNAVAILABLE, "the old " + joiner.getId() + " may only be pausing");
        }
        if (members.size() >= Limits.MAX_MEMBERS) {
            throw Replies.refusal(
                    Status.OUT_OF_RANGE,
                    "the cluster already has " + Limits.MAX_MEMBERS + " members, the most allowed");
        }
        members.add(joiner);
        return members;
    }

    static List<Peer> removing(String id, RaftView raft) {
        List<Peer> rest = settledMembers(raft).stream()
                .filter(member -> !member.getId().equals(id))
                .toList();
        if (rest.isEmpty()) {
            throw Replies.refusal(Status.FAILED_PRECONDITION, id + " is the only member");
        }
        List<String> down = rest.stream()
                .map(Peer::getId)
                .filter(other -> !isUp(other, raft))
                .toList();
        if (2 * (rest.size() - down.size()) <= rest.size()) {
            throw Replies.refusal(
                    Status.FAILED_PRECONDITION,
                    "without %s only %s of %s members would be up, which is no majority; bring back or remove %s first"
                            .formatted(id, rest.size() - down.size(), rest.size(), String.join(", ", down)));
        }
        return rest;
    }

    private static boolean isUp(String id, RaftView raft) {
        return id.equals(raft.leader()) || raft.live().contains(id);
    }

    private static List<Peer> settledMembers(RaftView raft) {
        if (raft.members().isEmpty()) {
            throw Replies.refusal(
                    Status.UNAVAILABLE,
                    raft.leading() ? "another change of members is under way" : "not the Raft leader");
        }
        return raft.members();
    }
}
