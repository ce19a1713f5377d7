package io.evenkeel.internal.storage;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whose a data directory is.
 *
 * @param peer with the address at which it last ran
 * @param cluster empty until it has founded or joined one
 * @param founders Raft's first configuration; empty on a node that joined later
 * @param admitted whether it has been a member, so that not being one means that it was removed
 * @param predecessors the clusters that this one was recovered from
 */
public record NodeRecord(Peer peer, String cluster, List<Peer> founders, boolean admitted, List<String> predecessors) {
    public static NodeRecord fresh(String id, String address) {
        String incarnation = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        Peer peer = Peer.newBuilder()
                .setId(id)
                .setIncarnation(incarnation)
                .setAddress(address)
                .build();
        return new NodeRecord(peer, "", List.of(), false, List.of());
    }

    public NodeRecord at(String address) {
        return new NodeRecord(peer.toBuilder().setAddress(address).build(), cluster, founders, admitted, predecessors);
    }

    public NodeRecord in(String newCluster, List<Peer> itsFounders, List<String> itsPredecessors) {
        return new NodeRecord(peer, newCluster, itsFounders, !itsFounders.isEmpty(), itsPredecessors);
    }

    public NodeRecord asAdmitted() {
        return new NodeRecord(peer, cluster, founders, true, predecessors);
    }

    Properties toProperties() {
        Properties fields = new Properties();
        fields.setProperty("node", text(peer));
        fields.setProperty("cluster", cluster);
        fields.setProperty("founders", founders.stream().map(NodeRecord::text).collect(Collectors.joining(" ")));
        fields.setProperty("admitted", String.valueOf(admitted));
        fields.setProperty("predecessors", String.join(" ", predecessors));
        return fields;
    }

    /** @throws IllegalArgumentException if a field is missing or malformed */
    static NodeRecord of(Properties fields) {
        String cluster = field(fields, "cluster");
        return new NodeRecord(
                peer(field(fields, "node")),
                cluster.isEmpty() ? "" : UUID.fromString(cluster).toString(),
                words(fields, "founders").map(NodeRecord::peer).toList(),
                Boolean.parseBoolean(field(fields, "admitted")),
                words(fields, "predecessors").toList());
    }

    private static String text(Peer peer) {
        return PeerNames.of(peer) + "@" + peer.getAddress();
    }

    private static Peer peer(String text) {
        int at = text.indexOf('@');
        Peer peer = PeerNames.parse(
                text.substring(0, Math.max(at, 0)),
                Address.parse(text.substring(at + 1)).toString());
        if (!Limits.isValidId(peer.getId()) || !Limits.isValidId(peer.getIncarnation())) {
            throw new IllegalArgumentException("'" + Limits.clip(text) + "' is not a node");
        }
        return peer;
    }

    private static Stream<String> words(Properties fields, String key) {
        return Stream.of(field(fields, key).split(" ")).filter(word -> !word.isEmpty());
    }

    private static String field(Properties fields, String key) {
        String value = fields.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }
}
