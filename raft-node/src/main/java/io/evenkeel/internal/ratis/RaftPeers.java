package io.evenkeel.internal.ratis;

import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Peer;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/** Converts between our peers and Ratis's. */
public final class RaftPeers {
    private RaftPeers() {}

    public static RaftPeerId idOf(Peer peer) {
        return RaftPeerId.valueOf(PeerNames.of(peer));
    }

    public static List<RaftPeer> toRatis(Collection<Peer> peers) {
        return peers.stream()
                .map(peer -> RaftPeer.newBuilder()
                        .setId(idOf(peer))
                        .setAddress(peer.getAddress())
                        .build())
                .toList();
    }

    public static Peer fromRatis(RaftPeer peer) {
        return PeerNames.parse(peer.getId().toString(), peer.getAddress());
    }

    public static RaftGroupId groupOf(String cluster) {
        return RaftGroupId.valueOf(UUID.fromString(cluster));
    }
}
