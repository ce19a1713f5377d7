package io.evenkeel.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.ClusterOrigin;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import io.evenkeel.state.log.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** How a {@link NodeRecord} is kept on disk. The file also names the format of its whole directory. */
final class RecordFile {
    static final int FORMAT = 2;

    private static final Pattern FORMAT_LINE = Pattern.compile("(?m)^format=(\\d{1,9})$");

    private RecordFile() {}

    static Path in(Path directory) {
        return directory.resolve("node.properties");
    }

    /** Goes by that line alone, since a newer release may have changed all the rest. */
    static OptionalInt formatOf(Path file) throws IOException {
        Matcher format = FORMAT_LINE.matcher(Files.exists(file) ? Files.readString(file, ISO_8859_1) : "");
        return format.find() ? OptionalInt.of(Integer.parseInt(format.group(1))) : OptionalInt.empty();
    }

    static NodeRecord read(Path file) throws IOException, Damage {
        try (InputStream bytes = Files.newInputStream(file)) {
            Properties fields = new Properties();
            fields.load(bytes);
            if (!checksum(fields).equals(fields.getProperty("checksum"))) {
                throw new Damage(file, "does not match its checksum");
            }
            return recordOf(fields);
        } catch (IllegalArgumentException e) {
            throw new Damage(file, "is malformed (" + Limits.clip(String.valueOf(e.getMessage())) + ")");
        }
    }

    static void write(Path file, NodeRecord record, int format) throws IOException {
        Properties fields = fieldsOf(record);
        fields.setProperty("format", String.valueOf(format));
        fields.setProperty("checksum", checksum(fields));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        fields.store(bytes, "Written by Evenkeel. Do not edit it, or copy it to another node.");
        Disk.write(file, bytes.toByteArray());
    }

    private static String checksum(Properties fields) {
        CRC32C crc = new CRC32C();
        fields.stringPropertyNames().stream()
                .filter(key -> !key.equals("checksum"))
                .sorted()
                .forEach(key -> crc.update((key + "=" + fields.getProperty(key) + "\n").getBytes(UTF_8)));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    private static Properties fieldsOf(NodeRecord record) {
        Properties fields = new Properties();
        fields.setProperty("node", text(record.peer()));
        fields.setProperty("cluster", record.cluster());
        fields.setProperty(
                "founders", record.founders().stream().map(RecordFile::text).collect(Collectors.joining(" ")));
        fields.setProperty("admitted", String.valueOf(record.admitted()));
        fields.setProperty("predecessors", String.join(" ", record.predecessors()));
        fields.setProperty("founded", String.valueOf(record.origin().foundedMillis()));
        fields.setProperty("founding-size", String.valueOf(record.origin().size()));
        fields.setProperty("abandoned", String.join(" ", record.abandoned()));
        fields.setProperty("recovered", String.valueOf(record.origin().recoveredMillis()));
        fields.setProperty(
                "seats", record.seats().stream().map(RecordFile::text).collect(Collectors.joining(" ")));
        fields.setProperty("defeat", record.defeat().name());
        fields.setProperty("last-token", String.valueOf(record.lastToken()));
        return fields;
    }

    /** Fields that the first release lacked may be absent. Any other fault is an IllegalArgumentException. */
    private static NodeRecord recordOf(Properties fields) {
        String cluster = field(fields, "cluster");
        return new NodeRecord(
                peer(field(fields, "node")),
                cluster.isEmpty() ? "" : UUID.fromString(cluster).toString(),
                words(field(fields, "founders")).map(RecordFile::peer).toList(),
                Boolean.parseBoolean(field(fields, "admitted")),
                new ClusterOrigin(
                        number(fields, "founded"),
                        Integer.parseInt(fields.getProperty("founding-size", "0")),
                        number(fields, "recovered"),
                        words(field(fields, "predecessors")).toList()),
                words(fields.getProperty("seats", "")).map(RecordFile::seat).toList(),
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
