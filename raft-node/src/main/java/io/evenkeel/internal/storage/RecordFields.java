package io.evenkeel.internal.storage;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.protocol.membership.ClusterOrigin;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link NodeRecord} as the fields of {@code node.properties}. Those that the first release lacked may be absent. */
final class RecordFields {
    private RecordFields() {}

    static Properties of(NodeRecord record) {
        Properties fields = new Properties();
        fields.setProperty("node", text(record.peer()));
        fields.setProperty("cluster", record.cluster());
        fields.setProperty(
                "founders", record.founders().stream().map(RecordFields::text).collect(Collectors.joining(" ")));
        fields.setProperty("admitted", String.valueOf(record.admitted()));
        fields.setProperty("predecessors", String.join(" ", record.predecessors()));
        fields.setProperty("founded", String.valueOf(record.origin().foundedMillis()));
        fields.setProperty("founding-size", String.valueOf(record.origin().size()));
        fields.setProperty("abandoned", String.join(" ", record.abandoned()));
        fields.setProperty("recovered", String.valueOf(record.origin().recoveredMillis()));
        fields.setProperty(
                "seats", record.seats().stream().map(RecordFields::text).collect(Collectors.joining(" ")));
        fields.setProperty("defeat", record.defeat().name());
        fields.setProperty("last-token", String.valueOf(record.lastToken()));
        return fields;
    }

    /** @throws IllegalArgumentException if a field is missing or malformed */
    static NodeRecord read(Properties fields) {
        String cluster = field(fields, "cluster");
        return new NodeRecord(
                peer(field(fields, "node")),
                cluster.isEmpty() ? "" : UUID.fromString(cluster).toString(),
                words(field(fields, "founders")).map(RecordFields::peer).toList(),
                Boolean.parseBoolean(field(fields, "admitted")),
                new ClusterOrigin(
                        number(fields, "founded"),
                        Integer.parseInt(fields.getProperty("founding-size", "0")),
                        number(fields, "recovered"),
                        words(field(fields, "predecessors")).toList()),
                words(fields.getProperty("seats", "")).map(RecordFields::seat).toList(),
                Defeat.valueOf(fields.getProperty("defeat", Defeat.UNDEFEATED.name())),
                number(fields, "last-token"),
                words(fields.getProperty("abandoned", "")).toList());
    }

    private static String text(Seat seat) {
        return String.join(
                "/",
                seat.getId(),
                seat.getAddress(),
                seat.getFounder() ? "founder" : "joiner",
                seat.getFormer() ? "former" : "member",
                String.join(",", seat.getListedIdsList()),
                seat.getListDigest());
    }

    private static Seat seat(String text) {
        String[] parts = text.split("/", -1);
        if (parts.length != 6) {
            throw new IllegalArgumentException("'" + Limits.clip(text) + "' is not a seat");
        }
        return Seat.newBuilder()
                .setId(parts[0])
                .setAddress(Address.parse(parts[1]).toString())
                .setFounder(parts[2].equals("founder"))
                .setFormer(!parts[3].equals("member"))
                .addAllListedIds(words(parts[4].replace(',', ' ')).toList())
                .setListDigest(parts[5])
                .build();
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

    private static Stream<String> words(String text) {
        return Stream.of(text.split(" ")).filter(word -> !word.isEmpty());
    }

    private static long number(Properties fields, String key) {
        return Long.parseLong(fields.getProperty(key, "0"));
    }

    private static String field(Properties fields, String key) {
        String value = fields.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }
}
