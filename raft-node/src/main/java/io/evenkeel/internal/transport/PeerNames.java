package io.evenkeel.internal.transport;

import io.evenkeel.proto.internal.Peer;
import io.grpc.Metadata;

/** How a peer is written in Raft's configuration and in the headers of a call. */
public final class PeerNames {
    static final Metadata.Key<String> FROM = header("from");
    static final Metadata.Key<String> FROM_ADDRESS = header("from-address");
    static final Metadata.Key<String> TO = header("to");
    static final Metadata.Key<String> CLUSTER = header("cluster-id");

    private PeerNames() {}

    public static String of(Peer peer) {
        return peer.getId() + "~" + peer.getIncarnation();
    }

    public static Peer parse(String name, String address) {
        int mark = name.lastIndexOf('~');
        return Peer.newBuilder()
                .setId(name.substring(0, Math.max(mark, 0)))
                .setIncarnation(name.substring(mark + 1))
                .setAddress(address)
                .build();
    }

    static Metadata.Key<String> header(String name) {
        return Metadata.Key.of("evenkeel-" + name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
