package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.List;

/**
 * What a node was started with.
 *
 * @param name the cluster's; empty for the default
 * @param listed in id order, with this node, and without incarnations
 * @param onFreshPorts whether no running cluster can know these addresses, so that none need be listened for
 */
public record Setup(String name, List<Peer> listed, boolean mayFound, Duration lease, boolean onFreshPorts) {
    private static final long MIN_LISTENING_NANOS = 4 * Membership.BEAT_NANOS;
    private static final long MAX_LISTENING_NANOS = 8 * Membership.BEAT_NANOS;

    /** How long an empty node gives a running cluster to call, before it founds one. */
    long listeningNanos() {
        return onFreshPorts ? 0 : Math.max(MIN_LISTENING_NANOS, Math.min(lease.toNanos(), MAX_LISTENING_NANOS));
    }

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
