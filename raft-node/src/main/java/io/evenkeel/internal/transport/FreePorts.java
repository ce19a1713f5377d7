package io.evenkeel.internal.transport;

import io.evenkeel.client.internal.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Finds three free ports in a row on loopback, for tests and demonstrations. */
public final class FreePorts {
    // Below the ports that systems hand to outgoing connections, which could take one while its node is stopped.
    private static final int FIRST = 10_000;
    private static final int RANGES = 20;
    private static final int BLOCKS_PER_RANGE = 330;
    private static final int RANGE_WIDTH = 1_000;

    // Held for the life of the JVM, so that builds and forks running side by side each keep to a range of their own.
    private static final DatagramSocket CLAIM = claimRange();
    private static final AtomicInteger NEXT = new AtomicInteger(new SplittableRandom().nextInt(BLOCKS_PER_RANGE));

    private FreePorts() {}

    public static int next() {
        for (int tries = 0; tries < BLOCKS_PER_RANGE; tries++) {
            int port = CLAIM.getLocalPort() + Address.PORTS * Math.floorMod(NEXT.getAndIncrement(), BLOCKS_PER_RANGE);
            if (IntStream.range(port, port + Address.PORTS).allMatch(FreePorts::isFree)) {
                return port;
            }
        }
        throw new IllegalStateException("no three free ports in a row on loopback");
    }

    private static DatagramSocket claimRange() {
        int first = new SplittableRandom().nextInt(RANGES);
        for (int tried = 1; ; tried++) {
            try {
                return new DatagramSocket(
                        FIRST + (first + tried) % RANGES * RANGE_WIDTH, InetAddress.getLoopbackAddress());
            } catch (IOException taken) {
                if (tried == RANGES) {
                    throw new UncheckedIOException("no free range of ports on loopback", taken);
                }
            }
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
