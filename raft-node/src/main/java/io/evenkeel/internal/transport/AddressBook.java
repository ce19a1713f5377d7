package io.evenkeel.internal.transport;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where each peer is now. Raft's configuration keeps the address that a peer joined with, so a peer that has moved is
 * found by its own calls, which name its address, and by what it has since declared in the log.
 */
public final class AddressBook {
    private static final int MAX_ENTRIES = 8 * Limits.MAX_MEMBERS;

    private final Map<String, String> addresses = new ConcurrentHashMap<>();
    private volatile List<Peer> declared = List.of();

    public void heardFrom(Peer peer) {
        if (addresses.size() >= MAX_ENTRIES) {
            addresses.clear();
        }
        addresses.put(PeerNames.of(peer), peer.getAddress());
    }

    /** Takes over only what has changed, since a peer's own word is usually the newer. */
    public void declared(List<Peer> members) {
        List<Peer> before = declared;
        declared = members;
        for (Peer peer : members) {
            if (before.stream().anyMatch(old -> Peers.same(old, peer) && !old.equals(peer))) {
                heardFrom(peer);
            }
        }
    }

    /** The peer at its best known address. */
    public Peer locate(Peer peer) {
        String heard = addresses.get(PeerNames.of(peer));
        if (heard != null) {
            return peer.toBuilder().setAddress(heard).build();
        }
        return declared.stream()
                .filter(member -> Peers.same(member, peer))
                .findFirst()
                .orElse(peer);
    }
}
