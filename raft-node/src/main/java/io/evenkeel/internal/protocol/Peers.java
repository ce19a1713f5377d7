package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Peer;
import java.util.Collection;

/** A peer is its data directory, wherever that is now: the id and incarnation count, and the address does not. */
public final class Peers {
    private Peers() {}

    public static boolean same(Peer peer, Peer other) {
        return peer.getId().equals(other.getId()) && peer.getIncarnation().equals(other.getIncarnation());
    }

    public static boolean includes(Collection<Peer> peers, Peer peer) {
        return peers.stream().anyMatch(other -> same(peer, other));
    }
}
