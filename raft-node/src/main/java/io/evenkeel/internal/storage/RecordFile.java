package io.evenkeel.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.state.log.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
            return RecordFields.read(fields);
        } catch (IllegalArgumentException e) {
            throw new Damage(file, "is malformed (" + Limits.clip(String.valueOf(e.getMessage())) + ")");
        }
    }

    static void write(Path file, NodeRecord record, int format) throws IOException {
        Properties fields = RecordFields.of(record);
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
}
