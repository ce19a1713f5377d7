package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/**
 * The socket between a node and its watchdog, whose standard streams belong to the command. One question is open at a
 * time, so the socket never fills, and a frozen reader blocks no sender.
 */
public final class MessageSocket implements AutoCloseable {
    private final SocketChannel channel;
    private final BufferedReader lines;

    public MessageSocket(SocketChannel channel) {
        this.channel = channel;
        this.lines = new BufferedReader(Channels.newReader(channel, UTF_8));
    }

    /** Waits for the next message, which is CLOSED if there will be none. */
    public Message receive() {
        try {
            String line = lines.readLine();
            if (line != null) {
                return Message.parse(line);
            }
        } catch (IOException e) {
            close();
        }
        return Message.of(Message.Kind.CLOSED, 0);
    }

    /** A failure shows as CLOSED to whoever receives. */
    public synchronized void send(Message message) {
        ByteBuffer bytes = UTF_8.encode(message.format().concat("\n"));
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            // The other side has gone. The socket stays open, as its last words may not have been read yet.
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // The descriptor is given up all the same.
        }
    }
}
