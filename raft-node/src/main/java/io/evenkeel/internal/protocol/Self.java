package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;

/**
 * What this node is for the life of its process.
 *
 * @param process random, so that a restarted node cannot take its earlier grant for its own
 * @param profile as configured
 */
public record Self(Peer peer, long process, Profile profile, long minToken, Timing timing) {
    String id() {
        return peer.getId();
    }
}
