package io.evenkeel.internal.ratis.files;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An index that the log is known to have reached. Without it, a log that has lost its end looks whole. Only flushed
 * entries are applied, so the mark is never synced: a stale or unreadable one is merely a weaker check.
 */
public final class AppliedMark implements AutoCloseable {
    static final long NONE = -1;

    private static final String NAME = "applied";
    private static final int BYTES = 2 * Long.BYTES;

    // Not a channel, which an interrupt would close.
    private final RandomAccessFile file;
    private long index;

    public AppliedMark(Path group) throws IOException {
        this.index = read(group);
        this.file = new RandomAccessFile(group.resolve(NAME).toFile(), "rw");
    }

    static long read(Path group) throws IOException {
        Path path = group.resolve(NAME);
        if (!Files.isRegularFile(path) || Files.size(path) != BYTES) {
            return NONE;
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path));
        long index = bytes.getLong();
        return bytes.getLong() == ~index ? index : NONE;
    }

    public void raiseTo(long applied) throws IOException {
        if (applied > index) {
            write(applied);
        }
    }

    void lowerTo(long last) throws IOException {
        if (last < index) {
            write(last);
            file.getFD().sync();
        }
    }

    private void write(long value) throws IOException {
        file.seek(0);
        file.write(ByteBuffer.allocate(BYTES).putLong(value).putLong(~value).array());
        index = value;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
