package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import java.util.function.Consumer;

/** Links that can be cut one way, and messages outside Raft that can be lost, late or repeated. */
final class Network {
    static final int MAX_MACHINES = 32;

    private final World world;
    private final long[] cutUntil = new long[MAX_MACHINES * MAX_MACHINES];
    private long latencyNanos;
    private long unreliableUntil;
    private int unreliablePercent;

    Network(World world) {
        this.world = world;
        this.latencyNanos = LEASE / 2_000;
    }

    void setLatency(long nanos) {
        latencyNanos = nanos;
    }

    long latency() {
        return latencyNanos + world.random.nextLong(latencyNanos);
    }

    void cut(Machine from, Machine to, long untilNanos) {
        int link = from.slot * MAX_MACHINES + to.slot;
        cutUntil[link] = Math.max(cutUntil[link], untilNanos);
    }

    boolean carries(Machine from, Machine to) {
        return from == to || cutUntil[from.slot * MAX_MACHINES + to.slot] <= world.now();
    }

    void misbehave(int percent, long untilNanos) {
        unreliablePercent = percent;
        unreliableUntil = untilNanos;
    }

    /** Delivers a message to whichever process runs there when it arrives. A node's calls to itself can suffer too. */
    void send(Machine from, Machine to, String kind, Consumer<Node> receiver) {
        if (!carries(from, to)) {
            return;
        }
        if (world.now() >= unreliableUntil || world.random.nextInt(100) >= unreliablePercent) {
            deliver(to, from == to ? latency() / 10 : latency(), receiver);
            return;
        }
        int fate = world.random.nextInt(3);
        world.count(from, kind + (fate == 0 ? " lost" : fate == 1 ? " late" : " repeated"));
        if (fate == 2) {
            deliver(to, latency(), receiver);
        }
        if (fate > 0) {
            long delayNanos = world.random.nextLong(LEASE * (world.random.nextBoolean() ? 1 : 3));
            world.troubledFor(delayNanos);
            deliver(to, delayNanos, receiver);
        }
    }

    private void deliver(Machine to, long delayNanos, Consumer<Node> receiver) {
        world.agenda.after(delayNanos, () -> {
            Node node = to.node;
            if (node != null) {
                node.whenAwake(() -> receiver.accept(node));
            }
        });
    }
}
