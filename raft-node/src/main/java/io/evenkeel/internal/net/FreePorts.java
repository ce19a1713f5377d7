package io.evenkeel.internal.net;

import io.evenkeel.client.internal.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Finds three free ports in a row on loopback. */
public final class FreePorts {
    // Below the ports that systems hand to outgoing connections, which could take one while its node is stopped.
    private static final int FIRST = 10_000;
    private static final int BLOCKS = 7_000;
    private static final AtomicInteger NEXT = new AtomicInteger(new SplittableRandom().nextInt(BLOCKS));

    private FreePorts() {}

    public static int next() {
        for (int tries = 0; tries < BLOCKS; tries++) {
            int port = FIRST + Address.PORTS * Math.floorMod(NEXT.getAndIncrement(), BLOCKS);
            if (IntStream.range(port, port + Address.PORTS).allMatch(FreePorts::isFree)) {
                return port;
            }
        }
        throw new IllegalStateException("no three free ports in a row on loopback");
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
