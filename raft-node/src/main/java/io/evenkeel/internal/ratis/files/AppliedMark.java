package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * An index that is committed, and that the log has reached. Without it, a log that has lost its end looks whole. Only
 * flushed entries are applied, so a stale or unreadable mark is merely a weaker check, and it is seldom synced.
 */
public final class AppliedMark implements AutoCloseable {
    private static final String NAME = "applied";

    // Not a channel, which an interrupt would close.
    private final RandomAccessFile file;
    private final Path path;
    private long index;

    public AppliedMark(Path group) throws IOException {
        this.index = read(group);
        this.path = group.resolve(NAME);
        this.file = new RandomAccessFile(path.toFile(), "rw");
    }

    static long read(Path group) throws IOException {
        return CheckedNumber.read(group.resolve(NAME));
    }

    public long index() {
        return index;
    }

    public void raiseTo(long applied) throws IOException {
        if (applied > index) {
            write(applied);
        }
    }

    /** Makes the mark outlast a power cut. */
    public void sync() throws IOException {
        Disk.sync(path);
    }

    void lowerTo(long last) throws IOException {
        if (last < index) {
            write(last);
            file.getFD().sync();
        }
    }

    private void write(long value) throws IOException {
        file.seek(0);
        file.write(CheckedNumber.bytes(value));
        index = value;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
