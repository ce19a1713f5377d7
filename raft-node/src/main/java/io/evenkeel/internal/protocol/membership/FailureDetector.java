package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Absentee;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who is silent or leaving. The Raft leader sees it and tells the others, so that the next one need not begin anew. */
final class FailureDetector {
    private final long leaseNanos;

    /** Both are by {@link Hellos#name}. */
    private final Map<String, Long> absentNanos = new HashMap<>();

    private final Map<String, Wish> wishes = new HashMap<>();

    /** Since when this node has led a majority. Until then, a silence may be its own fault. */
    private @Nullable Long quorateNanos;

    FailureDetector(long leaseNanos) {
        this.leaseNanos = leaseNanos;
    }

    void heard(HelloReply fellow, List<Peer> members) {
        if (Peers.includes(members, fellow.getPeer())) {
            wishes.put(Hellos.name(fellow.getPeer()), fellow.getNotice().getWish());
        }
    }

    /** Takes the Raft leader's word. */
    void told(Notice notice, long now) {
        absentNanos.clear();
        for (Absentee absentee : notice.getAbsenteesList()) {
            absentNanos.put(Hellos.name(absentee.getPeer()), now - absentee.getSilentMillis() * 1_000_000);
        }
    }

    void notLeading() {
        quorateNanos = null;
    }

    boolean isQuorate() {
        return quorateNanos != null;
    }

    /** For the Raft leader. */
    List<Voter> take(Observation seen, Peer self, Wish ownWish, long now) {
        List<Peer> members =
                seen.raft().members().isEmpty() ? seen.members() : seen.raft().members();
        Set<String> names = members.stream().map(Hellos::name).collect(Collectors.toSet());
        absentNanos.keySet().retainAll(names);
        wishes.keySet().retainAll(names);
        wishes.put(Hellos.name(self), ownWish);
        if (2 * (seen.raft().live().size() + 1) <= members.size()) {
            quorateNanos = null;
        } else if (quorateNanos == null) {
            quorateNanos = now;
        }
        boolean canJudge = quorateNanos != null && now - quorateNanos >= leaseNanos;
        List<Voter> voters = new ArrayList<>();
        for (Peer member : members) {
            String name = Hellos.name(member);
            boolean live = Peers.same(member, self) || seen.raft().live().contains(member.getId());
            if (live) {
                absentNanos.remove(name);
            }
            long silentNanos = live ? 0 : now - absentNanos.computeIfAbsent(name, first -> now);
            voters.add(new Voter(
                    member,
                    live,
                    canJudge && silentNanos >= leaseNanos ? silentNanos : 0,
                    wishes.getOrDefault(name, Wish.STAY),
                    seen.state().holders().contains(member.getId()),
                    Peers.includes(seen.state().removed(), member)));
        }
        return voters;
    }

    /** Those that have said that they are going, or have been absent for a lease under any Raft leader. */
    List<Absentee> absentees(List<Voter> voters, long now) {
        List<Absentee> absentees = new ArrayList<>();
        for (Voter voter : voters) {
            long silentNanos = now - absentNanos.getOrDefault(Hellos.name(voter.peer()), now);
            if (silentNanos >= leaseNanos || voter.isLeaving() || voter.wish() == Wish.STOP) {
                absentees.add(Absentee.newBuilder()
                        .setPeer(voter.peer())
                        .setLeaving(voter.isLeaving())
                        .setSilentMillis(silentNanos / 1_000_000)
                        .build());
            }
        }
        return absentees;
    }
}
