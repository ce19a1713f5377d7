package io.evenkeel.internal.ratis.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;

/**
 * One file of Ratis's log: a header, entries framed by a length and a CRC-32C, then zeros. Ratis's own reader cannot
 * say where it stopped, nor whether anything valid lies beyond.
 *
 * @param open whether it was still being written to
 * @param entries those that can be read in order from the start
 * @param soundBytes where they end
 */
record Segment(Path file, long first, boolean open, List<LogEntryProto> entries, int soundBytes, Condition condition) {
    enum Condition {
        WHOLE,
        /** Open, and ends in bytes that hold no entry. */
        TORN,
        DAMAGED
    }

    static final Pattern NAME = Pattern.compile("log_(?:inprogress_(\\d{1,18})|(\\d{1,18})-(\\d{1,18}))");

    private static final byte[] HEADER = "RaftLog1".getBytes(StandardCharsets.US_ASCII);
    private static final int TERM_TAG = 0x08;

    private record Frame(LogEntryProto entry, int end) {}

    long last() {
        return first + entries.size() - 1;
    }

    static Segment read(Path file) throws IOException {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (!name.matches()) {
            throw new IllegalArgumentException(file + " is not a segment");
        }
        boolean open = name.group(1) != null;
        long first = Long.parseLong(name.group(open ? 1 : 2));
        byte[] bytes = RaftFiles.contents(file);
        List<LogEntryProto> entries = new ArrayList<>();
        int sound = readInto(entries, first, bytes);

        boolean zerosFollow = IntStream.range(sound, bytes.length).allMatch(at -> bytes[at] == 0);
        Condition condition;
        if (zerosFollow && (open || first + entries.size() - 1 == Long.parseLong(name.group(3)))) {
            condition = Condition.WHOLE;
        } else if (open && IntStream.range(sound, bytes.length).allMatch(at -> isNoFrame(bytes, at))) {
            condition = Condition.TORN;
        } else {
            condition = Condition.DAMAGED;
        }
        return new Segment(file, first, open, List.copyOf(entries), sound, condition);
    }

    private static int readInto(List<LogEntryProto> entries, long first, byte[] bytes) {
        if (!Arrays.equals(Arrays.copyOf(bytes, HEADER.length), HEADER)) {
            return 0;
        }
        int at = HEADER.length;
        while (true) {
            Optional<Frame> next = frameAt(bytes, at);
            if (next.isEmpty() || next.get().entry().getIndex() != first + entries.size()) {
                return at;
            }
            entries.add(next.get().entry());
            at = next.get().end();
        }
    }

    /** A damaged length hides where the next entry begins, so every offset is tried. */
    private static boolean isNoFrame(byte[] bytes, int at) {
        return bytes[at] == 0 || frameAt(bytes, at).isEmpty();
    }

    private static Optional<Frame> frameAt(byte[] bytes, int at) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes, at, bytes.length - at);
            int length = in.readRawVarint32();
            int body = at + in.getTotalBytesRead();
            if (length <= 0 || length > bytes.length - body - Integer.BYTES || bytes[body] != TERM_TAG) {
                return Optional.empty();
            }
            CRC32C crc = new CRC32C();
            crc.update(bytes, at, body + length - at);
            if (ByteBuffer.wrap(bytes).getInt(body + length) != (int) crc.getValue()) {
                return Optional.empty();
            }
            LogEntryProto entry = LogEntryProto.parser().parseFrom(bytes, body, length);
            return Optional.of(new Frame(entry, body + length + Integer.BYTES));
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }
}
