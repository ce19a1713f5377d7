package io.evenkeel.state.members;

import io.evenkeel.proto.internal.FormerMember;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The last node of each id that has gone, and whether an operator removed it. Only then may it not come back. */
public final class FormerMembers {
    private static final int KEPT = 2 * Limits.MAX_MEMBERS;

    /** Oldest first. */
    private final Map<String, FormerMember> byId = new LinkedHashMap<>();

    public FormerMembers(List<FormerMember> saved) {
        saved.forEach(former -> byId.put(former.getPeer().getId(), former));
    }

    public List<FormerMember> save() {
        return List.copyOf(byId.values());
    }

    /** A removed node stays so while it is still a member, since the removal comes first and the change after it. */
    public void membersChanged(Collection<Member> before, Members after) {
        for (Member member : before) {
            byId.putIfAbsent(
                    member.id(),
                    former(member.peer(), false).toBuilder()
                            .setDrained(member.isDrained())
                            .build());
        }
        for (Member member : after.all()) {
            FormerMember former = byId.get(member.id());
            boolean isSame = former != null && isOf(former.getPeer(), member.peer());
            if (former != null && isSame && former.getDrained()) {
                member.setDrained(true);
            }
            if (former != null && !(isSame && former.getRemoved())) {
                byId.remove(member.id());
            }
        }
        trim();
    }

    /** Refused if the id has since passed to another data directory. */
    public void remove(Peer peer, Members members) throws Refusal {
        if (!Limits.isValidId(peer.getId()) || peer.getIncarnation().length() > Limits.MAX_ID_LENGTH) {
            throw Refusal.invalid("'" + Limits.clip(peer.getId()) + "' is not a node");
        }
        Peer known = members.find(peer.getId())
                .map(Member::peer)
                .orElse(byId.getOrDefault(peer.getId(), former(peer, false)).getPeer());
        if (!isOf(known, peer)) {
            throw Refusal.conflict(peer.getId() + " has been replaced meanwhile");
        }
        byId.put(peer.getId(), former(peer, true));
        trim();
    }

    /** Nodes come and go by themselves far more often than an operator removes one, and must not crowd those out. */
    private void trim() {
        for (boolean removed : List.of(false, true)) {
            byId.values().removeIf(former -> byId.size() > KEPT && former.getRemoved() == removed);
        }
    }

    private static boolean isOf(Peer peer, Peer other) {
        return peer.getIncarnation().equals(other.getIncarnation());
    }

    private static FormerMember former(Peer peer, boolean removed) {
        return FormerMember.newBuilder()
                .setPeer(Peer.newBuilder().setId(peer.getId()).setIncarnation(peer.getIncarnation()))
                .setRemoved(removed)
                .build();
    }
}
