package io.evenkeel.chaos.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out runs of free loopback ports. They lie below those that the system gives to outgoing connections. */
public final class Ports {
    private static final int LOWEST = 10_000;
    private static final int COUNT = 22_000;

    private static int cursor = ThreadLocalRandom.current().nextInt(COUNT);

    private Ports() {}

    /** The first of that many free ports in a row. A node needs three. */
    public static synchronized int take(int length) {
        int run = 0;
        for (int tried = 0; tried < COUNT; tried++) {
            cursor = (cursor + 1) % COUNT;
            run = cursor > 0 && canBind(LOWEST + cursor) ? run + 1 : 0;
            if (run == length) {
                return LOWEST + cursor - length + 1;
            }
        }
        throw new IllegalStateException("loopback has no " + length + " free ports in a row");
    }

    private static boolean canBind(int port) {
        try (Socket socket = new Socket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
