package io.evenkeel.chaos.workload;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A store on loopback that refuses a write whose token is smaller than one it has seen. No partition hides it. */
public final class Store implements AutoCloseable {
    private final Journal journal;
    private final ServerSocket server;
    private long largestToken;

    public Store(Journal journal) throws IOException {
        this.journal = journal;
        this.server = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
        inBackground(this::accept);
    }

    public int port() {
        return server.getLocalPort();
    }

    private void accept() throws IOException {
        while (true) {
            Socket writer = server.accept();
            inBackground(() -> serve(writer));
        }
    }

    private void serve(Socket writer) throws IOException {
        try (writer) {
            DataInputStream requests = new DataInputStream(new BufferedInputStream(writer.getInputStream()));
            while (true) {
                writer.getOutputStream().write(write(requests.readUTF(), requests.readLong()) ? 1 : 0);
            }
        }
    }

    private synchronized boolean write(String node, long token) {
        largestToken = Math.max(largestToken, token);
        journal.add(Event.now(node, token == largestToken ? Kind.ACCEPTED : Kind.REFUSED, token, 0, ""));
        return token == largestToken;
    }

    private interface Conversation {
        void hold() throws IOException;
    }

    private static void inBackground(Conversation conversation) {
        Thread thread = new Thread(
                () -> {
                    try {
                        conversation.hold();
                    } catch (IOException closed) {
                        // Each one ends this way, when either side hangs up.
                    }
                },
                "store");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
