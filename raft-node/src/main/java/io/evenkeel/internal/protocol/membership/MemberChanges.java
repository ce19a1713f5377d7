package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.log.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Which changes of members the Raft leader makes, and which it refuses. */
public final class MemberChanges {
    /** With a change of Raft leader or two, that is still within five minutes. */
    static final long LONGEST_SILENCE_NANOS = Duration.ofMinutes(4).toNanos();

    /** One that has said nothing, and has only just fallen silent, is the likeliest to be well. */
    private static final Comparator<Voter> FIRST_TO_GO = Comparator.comparing(Voter::isLeaving)
            .thenComparingLong(Voter::silentNanos)
            .thenComparing(voter -> voter.wish() == Wish.STOP)
            .reversed();

    /** The members that there would be, or else an objection. */
    record Decision(List<Peer> members, String objection) {
        static Decision refused(String objection) {
            return new Decision(List.of(), objection);
        }
    }

    private MemberChanges() {}

    /** How many more of the members in a status may fail before the majority does. */
    public static int failuresTolerated(List<MemberStatus> members) {
        long up = members.stream().filter(member -> !member.hasAbsence()).count();
        return Math.max(0, failuresTolerated(members.size(), up));
    }

    /** Negative if the majority has failed. */
    private static int failuresTolerated(int members, long up) {
        return (int) up - (members / 2 + 1);
    }

    /** Why an operator may not remove that member just now. */
    public static Optional<String> objectionToRemoving(String id, RaftView raft) {
        List<String> rest = raft.members().stream()
                .map(Peer::getId)
                .filter(other -> !other.equals(id))
                .toList();
        if (rest.isEmpty()) {
            return Optional.of(id + " is the only member");
        }
        List<String> down = rest.stream()
                .filter(other -> !other.equals(raft.leader()) && !raft.live().contains(other))
                .toList();
        int up = rest.size() - down.size();
        return Optional.of(
                        "without %s only %s of %s members would be up, which is no majority; bring back or remove %s first"
                                .formatted(id, up, rest.size(), String.join(", ", down)))
                .filter(why -> failuresTolerated(rest.size(), up) < 0);
    }

    /**
     * A newcomer takes the place of its namesake, or else of a member that has left or is silent. Were it only added,
     * the next failure could cost the majority.
     *
     * @param returning whether it has been a member before
     */
    static Decision admitting(Peer joiner, boolean returning, List<Voter> voters, Peer leader) {
        List<Peer> members = new ArrayList<>(peers(voters));
        if (Peers.includes(members, joiner)) {
            return new Decision(members, "");
        }
        Voter namesake =
                first(voters, voter -> voter.id().equals(joiner.getId())).orElse(null);
        if (namesake != null && (namesake.live() || returning)) {
            return Decision.refused("another running node has the id " + joiner.getId()
                    + "; stop that one, or give this one an id of its own");
        }
        List<Voter> places = namesake == null ? voters : List.of(namesake);
        Optional<Voter> replaced =
                first(places, voter -> (voter.isLeaving() || voter.isSilent()) && !Peers.same(voter.peer(), leader));
        Optional<Voter> pausing = first(places, voter -> !voter.live());
        if (replaced.isEmpty() && pausing.isPresent()) {
            return Decision.refused(Hellos.where(pausing.get().peer()) + " has fallen silent, but may only be pausing");
        }
        replaced.ifPresent(voter -> members.remove(voter.peer()));
        if (members.size() >= Limits.MAX_MEMBERS) {
            return Decision.refused("the cluster already has " + Limits.MAX_MEMBERS + " members, the most allowed");
        }
        members.add(joiner);
        return new Decision(members, "");
    }

    /** The members that there should be, with nobody added. Only an operator takes a cluster below its floor. */
    static List<Peer> dropping(List<Voter> voters, int floor) {
        List<Voter> rest = new ArrayList<>(voters);
        rest.removeIf(Voter::removed);
        int tolerated = tolerated(rest);
        rest.removeAll(rest.stream()
                .filter(voter -> mustGo(voter, tolerated))
                .sorted(FIRST_TO_GO)
                .limit(Math.max(0, rest.size() - floor))
                .toList());
        return peers(tolerated(rest) >= 0 ? rest : voters);
    }

    /** A dead member counts against the majority, so the less there is to spare, the sooner it goes. */
    private static boolean mustGo(Voter voter, int tolerated) {
        boolean isGone = voter.isSilent() && !voter.holdsSession();
        return voter.isLeaving()
                || (isGone && voter.silentNanos() >= LONGEST_SILENCE_NANOS)
                || (isGone && tolerated == 0)
                || (!voter.isUp() && tolerated < 0);
    }

    private static int tolerated(List<Voter> voters) {
        return failuresTolerated(
                voters.size(), voters.stream().filter(Voter::isUp).count());
    }

    private static Optional<Voter> first(List<Voter> voters, Predicate<Voter> wanted) {
        return voters.stream().filter(wanted).min(FIRST_TO_GO);
    }

    private static List<Peer> peers(List<Voter> voters) {
        return voters.stream().map(Voter::peer).toList();
    }
}
