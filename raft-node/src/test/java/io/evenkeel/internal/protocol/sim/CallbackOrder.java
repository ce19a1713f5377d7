package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;

/** Elected, draining at most once, revoked, and elected again only when the last turn's work has stopped. */
final class CallbackOrder implements Observer {
    private final World world;

    CallbackOrder(World world) {
        this.world = world;
    }

    @Override
    public void elected(Turn turn) {
        Turn last = turn.node.effects.turn(turn.job);
        if (last != null) {
            require(last.ending() != null, turn.node, "elected before it was revoked");
            require(!last.isWorking() || last.isAbandoned(), turn.node, "elected while its last work still runs");
            require(last.token < turn.token, turn.node, "elected with a token that is no larger");
        }
        require(
                world.turns.stream().noneMatch(other -> other.token == turn.token && other.job.equals(turn.job)),
                turn.node,
                "given a used token");
        require(!turn.hasEnded(), turn.node, "elected with a lease that has ended");
        require(!turn.node.machine.neverLead, turn.node, "elected although it is never-lead");
    }

    @Override
    public void draining(Node node, Lease lease, Departure departure) {
        require(!running(node, lease).isDraining(), node, "told to drain twice");
    }

    @Override
    public void revoked(Node node, Lease lease, Ending ending) {
        Turn turn = running(node, lease);
        require(turn.hasEnded(), node, "revoked while its lease is valid");
        require(ending == Ending.LAPSED || turn.isDraining(), node, "revoked as drained, but never told to drain");
    }

    private static Turn running(Node node, Lease lease) {
        Turn turn = node.effects.turn(lease.job());
        require(
                turn != null && turn.token == lease.token() && turn.ending() == null,
                node,
                "told of a turn that is over");
        return turn;
    }

    private static void require(boolean holds, Node node, String what) {
        if (!holds) {
            throw new Violation("callbacks in order", node.machine + " was " + what);
        }
    }
}
