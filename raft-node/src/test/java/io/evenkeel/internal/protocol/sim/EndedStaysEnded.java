package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import java.util.IdentityHashMap;

/** A lease that has ended, or whose deadline the core has seen pass, is never valid again and never renewed. */
final class EndedStaysEnded implements Observer {
    private static final String NAME = "ended stays ended";

    private static final class Seen {
        long deadlineReading;
        boolean ended;
    }

    private final IdentityHashMap<Shift, Seen> seen = new IdentityHashMap<>();

    @Override
    public void elected(Shift shift) {
        Seen first = new Seen();
        first.deadlineReading = shift.deadlineReading();
        seen.put(shift, first);
    }

    @Override
    public void leaseSeen(Shift shift) {
        Seen last = seen.get(shift);
        if (!shift.hasEnded() && (last.ended || shift.node.stepReading() - last.deadlineReading >= 0)) {
            throw new Violation(NAME, "the lease of " + shift + " has outlived its end");
        }
        last.ended = shift.hasEnded();
        last.deadlineReading = shift.deadlineReading();
    }

    @Override
    public void proposed(Node node, Entry entry) {
        Shift shift = node.effects.shift();
        for (Command command : entry.getCommandsList()) {
            if (command.hasRenew()
                    && (shift == null || shift.token != command.getRenew().getToken() || shift.hasEnded())) {
                throw new Violation(NAME, node.machine + " renews a lease that it does not hold");
            }
        }
    }
}
