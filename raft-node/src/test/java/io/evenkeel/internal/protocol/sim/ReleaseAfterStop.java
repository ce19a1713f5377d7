package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Release;

/** A turn is released only by its own process, once its lease has ended and its work has stopped in good time. */
final class ReleaseAfterStop implements Observer {
    private final World world;

    ReleaseAfterStop(World world) {
        this.world = world;
    }

    @Override
    public void proposed(Node node, Entry entry) {
        for (Command command : entry.getCommandsList()) {
            if (command.hasRelease()) {
                check(node, command.getRelease());
            }
        }
    }

    @Override
    public void offered(Node node, String successor, Release release) {
        check(node, release);
    }

    private void check(Node node, Release release) {
        for (Shift shift : world.shifts) {
            if (shift.token == release.getToken()) {
                require(shift.node == node, shift, "by another process");
                require(shift.hasEnded(), shift, "while its lease is valid");
                require(!shift.isWorking(), shift, "while its work still runs");
                require(shift.ending() != Ending.DRAIN_OVERRAN, shift, "although its drain overran");
            }
        }
    }

    private static void require(boolean holds, Shift shift, String how) {
        if (!holds) {
            throw new Violation("release after stop", shift + " is released " + how);
        }
    }
}
