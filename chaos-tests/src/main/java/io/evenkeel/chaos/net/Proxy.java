package io.evenkeel.chaos.net;

import io.evenkeel.chaos.net.Cut.Manner;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Carries the connections that one node dials to another, as far as the cuts allow. */
final class Proxy {
    private final String caller;
    private final String callee;
    private final InetSocketAddress destination;
    private final Cuts cuts;
    private final ServerSocket entrance = new ServerSocket();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean abandoned;

    Proxy(String caller, String callee, InetSocketAddress address, InetSocketAddress destination, Cuts cuts)
            throws IOException {
        this.caller = caller;
        this.callee = callee;
        this.destination = destination;
        this.cuts = cuts;
        entrance.bind(address);
        spawn(this::accept);
    }

    /** From now on it takes connections and answers nothing, like the address of a machine that has gone. */
    void abandon(String movedNode) {
        abandoned |= callee.equals(movedNode);
    }

    void applyResets() {
        if (cuts.has(caller, callee, Manner.RESET)) {
            // Closing one side has its pump close the other, which must not be done politely.
            sockets.forEach(socket -> closeQuietly(() -> socket.setSoLinger(true, 0)));
            sockets.forEach(this::reset);
        }
    }

    void close() {
        closeQuietly(entrance);
        sockets.forEach(this::reset);
    }

    private void accept() {
        try {
            while (true) {
                Socket near = entrance.accept();
                spawn(() -> connect(near));
            }
        } catch (IOException closed) {
            close();
        }
    }

    private void connect(Socket near) {
        Socket far = new Socket();
        sockets.add(near);
        sockets.add(far);
        try {
            if (abandoned) {
                near.getInputStream().skipNBytes(Long.MAX_VALUE);
            } else if (!cuts.has(caller, callee, Manner.RESET)) {
                far.connect(destination);
                near.setTcpNoDelay(true);
                far.setTcpNoDelay(true);
                spawn(() -> pump(callee, far, caller, near));
                pump(caller, near, callee, far);
            }
        } catch (IOException refused) {
            // The caller hears of it by the reset below.
        }
        reset(near);
        reset(far);
    }

    private void pump(String sender, Socket source, String receiver, Socket sink) {
        byte[] buffer = new byte[16 * 1024];
        boolean lostBytes = false;
        try {
            for (int count = read(source, buffer); count >= 0; count = read(source, buffer)) {
                lostBytes |= cuts.has(sender, receiver, Manner.DROP);
                if (!lostBytes) {
                    cuts.awaitNo(sender, receiver, Manner.DELAY);
                    sink.getOutputStream().write(buffer, 0, count);
                }
            }
            // News of a hang-up does not cross a black hole either.
            cuts.awaitNo(sender, receiver, Manner.DROP);
            cuts.awaitNo(sender, receiver, Manner.DELAY);
        } catch (IOException | InterruptedException e) {
            reset(source);
        }
        closeQuietly(sink);
    }

    private static int read(Socket source, byte[] buffer) {
        try {
            return source.getInputStream().read(buffer);
        } catch (IOException reset) {
            return -1;
        }
    }

    private void reset(Socket socket) {
        closeQuietly(() -> socket.setSoLinger(true, 0));
        closeQuietly(socket);
        sockets.remove(socket);
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyClosed) {
            // Either direction may get here first.
        }
    }

    private void spawn(Runnable job) {
        Thread thread = new Thread(job, "proxy-" + caller + "-" + callee);
        thread.setDaemon(true);
        thread.start();
    }
}
