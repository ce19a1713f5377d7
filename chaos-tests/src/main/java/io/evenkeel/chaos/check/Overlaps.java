package io.evenkeel.chaos.check;

import java.util.ArrayList;
import java.util.List;

/** No turn begins before all earlier ones have ended. */
final class Overlaps {
    private Overlaps() {}

    static List<Violation> in(List<Turn> turns) {
        List<Violation> violations = new ArrayList<>();
        Turn longest = null;
        for (Turn turn : turns) {
            if (longest != null && turn.fromNanos() < longest.untilNanos()) {
                violations.add(Violation.at(
                        turn.fromNanos(),
                        "overlap: %s led with token %d while %s still had %.3f ms of token %d",
                        turn.node(),
                        turn.token(),
                        longest.node(),
                        (longest.untilNanos() - turn.fromNanos()) / 1e6,
                        longest.token()));
            }
            if (longest == null || turn.untilNanos() > longest.untilNanos()) {
                longest = turn;
            }
        }
        return violations;
    }
}
