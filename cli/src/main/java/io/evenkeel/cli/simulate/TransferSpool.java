package io.evenkeel.cli.simulate;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.evenkeel.state.replay.Transfer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.stream.LongStream;
import org.apache.commons.io.function.Uncheck;

/**
 * Keeps transfers in a temporary file until the trace has proved sound. A restless policy makes one every few rows, so
 * a list would grow with the trace.
 */
final class TransferSpool implements Iterable<TimedTransfer>, Closeable {
    private final FileChannel file =
            FileChannel.open(Files.createTempFile("evenkeel-", ".transfers"), READ, WRITE, DELETE_ON_CLOSE);
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    private long count;

    TransferSpool() throws IOException {}

    void add(Transfer transfer, String time) throws IOException {
        out.writeLong(transfer.row());
        out.writeUTF(transfer.job());
        out.writeUTF(transfer.from());
        out.writeUTF(transfer.to());
        out.writeUTF(transfer.reason());
        out.writeUTF(transfer.explanation());
        out.writeUTF(time);
        count++;
    }

    /** None may be added afterwards, and only the newest iterator may be used. */
    @Override
    public Iterator<TimedTransfer> iterator() {
        Uncheck.run(out::flush);
        DataInputStream in = new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(Uncheck.get(() -> file.position(0)))));
        return LongStream.range(0, count)
                .mapToObj(number -> Uncheck.get(() -> read(in)))
                .iterator();
    }

    private static TimedTransfer read(DataInputStream in) throws IOException {
        Transfer transfer =
                new Transfer(in.readLong(), in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF());
        return new TimedTransfer(transfer, in.readUTF());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
