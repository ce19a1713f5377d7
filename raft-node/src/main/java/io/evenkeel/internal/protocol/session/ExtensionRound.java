package io.evenkeel.internal.protocol.session;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Witness;
import io.evenkeel.state.members.Roster;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** One round of asking the witnesses to extend a lease, and who has confirmed it. */
final class ExtensionRound {
    final long readingNanos;
    final long stamp;

    private final List<Roster> rosters;
    private final long earnsNanos;
    private final List<Witness> confirmed = new ArrayList<>();

    /**
     * @param rosters those of the accepted renewal and of all in flight
     * @param earnsNanos the deadline once a majority of each has confirmed
     */
    ExtensionRound(long readingNanos, long stamp, List<Roster> rosters, long earnsNanos) {
        this.readingNanos = readingNanos;
        this.stamp = stamp;
        this.rosters = rosters;
        this.earnsNanos = earnsNanos;
    }

    List<Peer> witnesses() {
        return rosters.stream()
                .flatMap(roster -> roster.witnesses().stream())
                .map(Witness::getPeer)
                .distinct()
                .toList();
    }

    /** Returns the deadline, if that confirmation completes the majorities. */
    OptionalLong confirm(Peer peer, long process) {
        confirmed.add(Witness.newBuilder().setPeer(peer).setProcess(process).build());
        return rosters.stream().allMatch(this::hasMajorityOf) ? OptionalLong.of(earnsNanos) : OptionalLong.empty();
    }

    private boolean hasMajorityOf(Roster roster) {
        int count = 0;
        for (Witness witness : roster.witnesses()) {
            count += hasConfirmed(witness) ? 1 : 0;
        }
        return 2 * count > roster.witnesses().size();
    }

    /** A later process of the same node does not count, since it has forgotten what its node withdrew from. */
    private boolean hasConfirmed(Witness named) {
        for (Witness witness : confirmed) {
            if (witness.getProcess() == named.getProcess()
                    && witness.getPeer().getId().equals(named.getPeer().getId())) {
                return true;
            }
        }
        return false;
    }
}
