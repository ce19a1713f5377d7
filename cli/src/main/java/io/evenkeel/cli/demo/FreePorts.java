package io.evenkeel.cli.demo;

import io.evenkeel.cli.terminal.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds room on loopback for nodes, each of which needs three ports in a row. */
public final class FreePorts {
    // Below the ports that systems hand to outgoing connections, one of which could take ours before it is bound.
    private static final int FIRST = 10_000;
    private static final int SLOTS = 2_000;
    private static final int SLOT_WIDTH = 10;

    private FreePorts() {}

    public static List<Integer> find(int nodes) {
        List<Integer> found = new ArrayList<>();
        int start = ThreadLocalRandom.current().nextInt(SLOTS);
        for (int slot = 0; slot < SLOTS && found.size() < nodes; slot++) {
            int port = FIRST + (start + slot) % SLOTS * SLOT_WIDTH;
            if (isFree(port) && isFree(port + 1) && isFree(port + 2)) {
                found.add(port);
            }
        }
        if (found.size() < nodes) {
            throw new Failure("cannot find free ports on 127.0.0.1");
        }
        return found;
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
