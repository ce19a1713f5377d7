package io.evenkeel.internal.protocol.sim;

import java.util.IdentityHashMap;

/** A lease that has ended, or whose deadline the core has seen pass, is never valid again. */
final class EndedStaysEnded implements Observer {
    private static final String NAME = "ended stays ended";

    private static final class Seen {
        long deadlineReading;
        boolean ended;
    }

    private final IdentityHashMap<Turn, Seen> seen = new IdentityHashMap<>();

    @Override
    public void elected(Turn turn) {
        Seen first = new Seen();
        first.deadlineReading = turn.deadlineReading();
        seen.put(turn, first);
    }

    @Override
    public void leaseSeen(Turn turn) {
        Seen last = seen.get(turn);
        if (!turn.hasEnded() && (last.ended || turn.node.stepReading() - last.deadlineReading >= 0)) {
            throw new Violation(NAME, "the lease of " + turn + " has outlived its end");
        }
        last.ended = turn.hasEnded();
        last.deadlineReading = turn.deadlineReading();
    }
}
