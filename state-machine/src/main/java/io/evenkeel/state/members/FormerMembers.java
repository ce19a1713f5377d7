package io.evenkeel.state.members;

import io.evenkeel.proto.internal.FormerMember;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes that an operator has removed, which may not come back, and the last other node of each id that has gone. */
public final class FormerMembers {
    private static final int KEPT = 2 * Limits.MAX_MEMBERS;

    /** Oldest first, by id and incarnation. */
    private final Map<Peer, FormerMember> byNode = new LinkedHashMap<>();

    public FormerMembers(List<FormerMember> saved) {
        saved.forEach(former -> byNode.put(former.getPeer(), former));
    }

    public List<FormerMember> save() {
        return List.copyOf(byNode.values());
    }

    /** The newest of those that had the id. */
    public static Optional<Peer> last(String id, Collection<FormerMember> oldestFirst) {
        return oldestFirst.stream()
                .map(FormerMember::getPeer)
                .filter(peer -> peer.getId().equals(id))
                .reduce((older, newer) -> newer);
    }

    /** A removed node stays so while it is still a member, since the removal comes first and the change after it. */
    public void membersChanged(Collection<Member> before, Members after) {
        for (Member member : before) {
            Peer node = nodeOf(member.peer());
            byNode.putIfAbsent(
                    node,
                    FormerMember.newBuilder()
                            .setPeer(node)
                            .setDrained(member.isDrained())
                            .build());
        }
        for (Member member : after.all()) {
            FormerMember former = byNode.get(nodeOf(member.peer()));
            if (former != null && former.getDrained()) {
                member.setDrained(true);
            }
        }
        byNode.values()
                .removeIf(former ->
                        !former.getRemoved() && holderOfId(former, after).isPresent());
        trim();
    }

    /** Refused if the id has since passed to another data directory. */
    public void remove(Peer peer, Members members) throws Refusal {
        if (!Limits.isValidId(peer.getId()) || peer.getIncarnation().length() > Limits.MAX_ID_LENGTH) {
            throw Refusal.invalid("'" + Limits.clip(peer.getId()) + "' is not a node");
        }
        Peer node = nodeOf(peer);
        Peer known = members.find(peer.getId())
                .map(Member::peer)
                .or(() -> last(peer.getId(), byNode.values()))
                .orElse(peer);
        if (!nodeOf(known).equals(node)) {
            throw Refusal.conflict(peer.getId() + " has been replaced meanwhile");
        }
        byNode.put(
                node, FormerMember.newBuilder().setPeer(node).setRemoved(true).build());
        trim();
    }

    /** A recovered cluster calls the old members, but none whose id is listed as removed. */
    public void forgetReplaced(Members members) {
        byNode.values()
                .removeIf(former -> holderOfId(former, members)
                        .filter(holder -> !holder.equals(former.getPeer()))
                        .isPresent());
    }

    /** Nodes come and go by themselves far more often than an operator removes one, and must not crowd those out. */
    private void trim() {
        for (boolean removed : List.of(false, true)) {
            byNode.values().removeIf(former -> byNode.size() > KEPT && former.getRemoved() == removed);
        }
    }

    private static Optional<Peer> holderOfId(FormerMember former, Members members) {
        return members.find(former.getPeer().getId()).map(member -> nodeOf(member.peer()));
    }

    private static Peer nodeOf(Peer peer) {
        return Peer.newBuilder()
                .setId(peer.getId())
                .setIncarnation(peer.getIncarnation())
                .build();
    }
}
