package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;

/**
 * What this node is for the life of its process.
 *
 * @param profile as configured, with the random number that tells this process from the node's earlier ones
 */
public record Self(Peer peer, Profile profile, Timing timing) {

    /** The process is random, and not 0. */
    public static Self of(Peer peer, long process, Profile.Builder profile, Timing timing) {
        return new Self(
                peer,
                profile.setProcess(process)
                        .setLeaseMillis(Timing.millisUp(timing.leaseNanos()))
                        .build(),
                timing);
    }

    public String id() {
        return peer.getId();
    }

    public long process() {
        return profile.getProcess();
    }

    /** Whether that is this data directory. */
    public boolean is(Peer other) {
        return Peers.same(peer, other);
    }
}
