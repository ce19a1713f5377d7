package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Applicant;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Says why a node waits: for whom, at what address, and what its last call found there. */
record WaitReasons(HelloCalls calls) {
    private static final int MAX_NAMED = 5;

    static String names(List<Peer> peers) {
        return peers.stream()
                .map(peer -> peer.getId().isEmpty() ? peer.getAddress() : peer.getId())
                .collect(Collectors.joining(", "));
    }

    /** A node that answers may still be unable to call this one, or some other. */
    static String forAgreement(List<Peer> founders, List<HelloReply> answers) {
        List<Peer> undecided = answers.stream()
                .filter(answer -> !answer.getFoundersList().equals(founders))
                .map(HelloReply::getPeer)
                .toList();
        return "waiting for the founders to agree: " + names(founders)
                + clauses(undecided, peer -> Optional.of("it answers but has not agreed, and its own log says why"));
    }

    String failuresAmong(List<Peer> peers) {
        return clauses(peers, calls::failureAt);
    }

    /** For a member that is out of touch. Empty if it has a Raft leader and a majority: the cause then lies elsewhere. */
    Optional<String> forMajority(Observation seen, String cluster) {
        List<Peer> members = seen.members();
        if (isMajorityMissing(members, cluster)) {
            return Optional.of(
                    "waiting for a majority of the " + members.size() + " members" + troubles(members, cluster));
        }
        return Optional.of("waiting for a Raft leader among " + names(members) + ", of whom a majority answers"
                        + troubles(members, cluster))
                .filter(why -> seen.raftLeader() == null);
    }

    /**
     * For a node that wants to join. Recovering beside a majority would split the cluster, so that is named only when
     * none answers.
     *
     * @param areCurrent whether a member has just named those as the members
     */
    String forElection(List<Peer> members, String cluster, boolean areCurrent) {
        return isMajorityMissing(members, cluster)
                ? "waiting for a majority of the members to admit it" + troubles(members, cluster)
                        + (areCurrent ? "; if those are gone for good, see `evenkeel recover`" : "")
                : "waiting for " + names(members) + " to elect a Raft leader, and to admit it"
                        + troubles(members, cluster);
    }

    String forAdmission(Peer raftLeader, Peer self, String cluster) {
        return "waiting for " + Hellos.where(raftLeader) + " to admit it"
                + objection(raftLeader, self, cluster)
                        .filter(why -> !why.isEmpty())
                        .map(why -> ": " + why)
                        .orElse("");
    }

    /** Absent once the Raft leader has invited this node; empty if it has yet to say. */
    Optional<String> objection(Peer raftLeader, Peer self, String cluster) {
        return troubleAt(raftLeader, cluster).or(() -> {
            List<Applicant> applicants = calls.answerFrom(raftLeader)
                    .map(answer -> answer.getNotice().getApplicantsList())
                    .orElse(List.of());
            Applicant own = applicants.stream()
                    .filter(applicant -> Peers.same(applicant.getPeer(), self))
                    .findFirst()
                    .orElse(Applicant.getDefaultInstance());
            return Optional.of(Limits.clip(own.getObjection())).filter(why -> !own.getInvited());
        });
    }

    /** Why whoever is at a member's address cannot vote as that member. Empty too if no call there has ended. */
    Optional<String> troubleAt(Peer member, String cluster) {
        return calls.failureAt(member)
                .or(() -> calls.answerFrom(member).flatMap(answer -> mismatch(member, answer, cluster)));
    }

    private boolean isMajorityMissing(List<Peer> members, String cluster) {
        long missing = members.stream()
                .filter(member -> calls.isSelf(member)
                        ? member.getIncarnation().isEmpty()
                        : troubleAt(member, cluster).isPresent())
                .count();
        return missing > 0 && 2 * missing >= members.size();
    }

    private String troubles(List<Peer> members, String cluster) {
        return clauses(members, member -> troubleAt(member, cluster));
    }

    private static Optional<String> mismatch(Peer member, HelloReply answer, String cluster) {
        String there = answer.getPeer().getId();
        if (!member.getId().isEmpty() && !there.equals(member.getId())) {
            return Optional.of(Limits.clip(there) + " answers there");
        }
        if (Hellos.isEmpty(answer)) {
            return Optional.of("it has started empty");
        }
        if (!answer.getCluster().equals(cluster)) {
            return Optional.of("it is in another cluster");
        }
        boolean isSame = member.getIncarnation().isEmpty() || Peers.same(member, answer.getPeer());
        return Optional.of("it has another data directory").filter(why -> !isSame);
    }

    private static String clauses(List<Peer> peers, Function<Peer, Optional<String>> finding) {
        return peers.stream()
                .flatMap(peer -> finding.apply(peer).map(what -> "; " + Hellos.where(peer) + ": " + what).stream())
                .distinct()
                .limit(MAX_NAMED)
                .collect(Collectors.joining());
    }
}
