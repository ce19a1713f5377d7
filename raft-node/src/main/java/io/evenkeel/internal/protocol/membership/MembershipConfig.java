package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.List;

/**
 * What a node was started with.
 *
 * @param name the cluster's; empty for the default
 * @param listed in id order, with this node, and without incarnations; empty under discovery
 * @param discovery the name that is looked up, as {@code host:port}; empty if there is a list
 * @param expected how many discovered nodes found a cluster; 0 if there is a list
 * @param onFreshPorts whether no running cluster can know these addresses, so that none need be listened for
 */
public record MembershipConfig(
        String name,
        List<Peer> listed,
        String discovery,
        int expected,
        boolean mayFound,
        Duration lease,
        boolean onFreshPorts) {
    private static final long MIN_LISTENING_NANOS = 4 * Membership.BEAT_NANOS;
    public static final long MAX_LISTENING_NANOS = 8 * Membership.BEAT_NANOS;

    boolean discovers() {
        return !discovery.isEmpty();
    }

    long leaseNanos() {
        return lease.toNanos();
    }

    /** How long an empty node gives a running cluster to call, before it founds one. */
    long listeningNanos() {
        return onFreshPorts ? 0 : Math.max(MIN_LISTENING_NANOS, Math.min(leaseNanos(), MAX_LISTENING_NANOS));
    }

    List<String> listing() {
        return listed.stream()
                .map(peer -> peer.getId() + "=" + peer.getAddress())
                .toList();
    }

    /** The size below which the cluster does not shrink by itself. */
    int floor(ClusterOrigin origin) {
        return Math.max(3, Math.max(origin.size(), expected));
    }
}
