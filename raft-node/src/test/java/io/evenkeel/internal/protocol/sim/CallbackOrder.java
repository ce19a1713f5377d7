package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;

/** Elected, draining at most once, revoked, and elected again only when the last turn's work has stopped. */
final class CallbackOrder implements Observer {
    private final World world;

    CallbackOrder(World world) {
        this.world = world;
    }

    @Override
    public void elected(Shift shift) {
        Shift last = shift.node.effects.shift();
        if (last != null) {
            require(last.ending() != null, shift.node, "elected before it was revoked");
            require(!last.isWorking() || last.isAbandoned(), shift.node, "elected while its last work still runs");
            require(last.token < shift.token, shift.node, "elected with a token that is no larger");
        }
        require(world.shifts.stream().noneMatch(other -> other.token == shift.token), shift.node, "given a used token");
        require(!shift.hasEnded(), shift.node, "elected with a lease that has ended");
        require(!shift.node.machine.neverLead, shift.node, "elected although it is never-lead");
    }

    @Override
    public void draining(Node node, long token, Departure departure) {
        require(!running(node, token).isDraining(), node, "told to drain twice");
    }

    @Override
    public void revoked(Node node, long token, Ending ending) {
        Shift shift = running(node, token);
        require(shift.hasEnded(), node, "revoked while its lease is valid");
        require(ending == Ending.LAPSED || shift.isDraining(), node, "revoked as drained, but never told to drain");
    }

    private static Shift running(Node node, long token) {
        Shift shift = node.effects.shift();
        require(shift != null && shift.token == token && shift.ending() == null, node, "told of a turn that is over");
        return shift;
    }

    private static void require(boolean holds, Node node, String what) {
        if (!holds) {
            throw new Violation("callbacks in order", node.machine + " was " + what);
        }
    }
}
