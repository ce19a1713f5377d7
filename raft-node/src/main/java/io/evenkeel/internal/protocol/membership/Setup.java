package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.List;

/**
 * What a node was started with.
 *
 * @param name the cluster's; empty for the default
 * @param listed in id order, with this node, and without incarnations
 */
public record Setup(String name, List<Peer> listed, boolean mayFound, Duration lease) {
    List<String> listing() {
        return listed.stream()
                .map(peer -> peer.getId() + "=" + peer.getAddress())
                .toList();
    }

    /** How long a node may go unasked while many wait, so that thirty of them do not swamp each other. */
    long pollNanos() {
        return Math.max(Membership.BEAT_NANOS, listed.size() * 80_000_000L);
    }
}
