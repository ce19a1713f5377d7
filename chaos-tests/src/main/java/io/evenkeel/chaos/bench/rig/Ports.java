package io.evenkeel.chaos.bench.rig;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.net.FreePorts;

/** Gives a server that is not a node a block of ports from the finder that nodes use, so that the two never clash. */
public final class Ports {
    private Ports() {}

    /** The first of that many free ports in a row. */
    public static int take(int length) {
        if (length > Address.PORTS) {
            throw new IllegalArgumentException("a block has " + Address.PORTS + " ports, not " + length);
        }
        return FreePorts.next();
    }
}
