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
import java.util.HashMap;
import java.util.Map;

/** A store on loopback that refuses a write whose token is smaller than one it has seen for that job. No partition hides it. */
public final class Store implements AutoCloseable {
    private final Journal journal;
    private final ServerSocket server;
    private final Map<String, Long> largestTokens = new HashMap<>();

    public Store(Journal journal) throws IOException {
        this.journal = journal;
        this.server = new ServerSocket(0, 1_024, InetAddress.getLoopbackAddress());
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
                writer.getOutputStream()
                        .write(write(requests.readUTF(), requests.readUTF(), requests.readLong()) ? 1 : 0);
            }
        }
    }

    private synchronized boolean write(String node, String job, long token) {
        boolean taken = token == largestTokens.merge(job, token, Math::max);
        journal.add(new Event(System.nanoTime(), node, job, taken ? Kind.ACCEPTED : Kind.REFUSED, token, 0, ""));
        return taken;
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
