package io.evenkeel.cli.trace;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** One node's samples, kept in a temporary file: an export may give all of them before the next node's first. */
final class SeriesSpool implements Closeable {
    /** @param setBackSeconds how far the clock had been set back by then, in all */
    record Sample(RowTime time, double setBackSeconds, double load, double leaderCost) {}

    private final FileChannel file =
            FileChannel.open(Files.createTempFile("evenkeel-", ".samples"), READ, WRITE, DELETE_ON_CLOSE);
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    private final DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
    private long unread;

    SeriesSpool() throws IOException {}

    void add(Sample sample) throws IOException {
        RowTime time = sample.time();
        out.writeUTF(time.text());
        out.writeDouble(time.seconds());
        out.writeDouble(time.otherReading());
        out.writeDouble(sample.setBackSeconds());
        out.writeDouble(sample.load());
        out.writeDouble(sample.leaderCost());
        unread++;
    }

    /** Ends the adding. */
    void rewind() throws IOException {
        out.flush();
        file.position(0);
    }

    /** Null at the end. */
    @Nullable
    Sample next() throws IOException {
        if (unread == 0) {
            return null;
        }
        unread--;
        RowTime time = new RowTime(in.readUTF(), in.readDouble(), in.readDouble(), 0);
        return new Sample(time, in.readDouble(), in.readDouble(), in.readDouble());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
