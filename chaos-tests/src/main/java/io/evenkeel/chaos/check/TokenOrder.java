package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Each turn has a larger token than the one before, and no token is given out twice, even to one node. */
final class TokenOrder {
    private TokenOrder() {}

    static List<Violation> in(List<Turn> turns, List<Event> events) {
        List<Violation> violations = new ArrayList<>();
        for (int index = 1; index < turns.size(); index++) {
            Turn before = turns.get(index - 1);
            Turn turn = turns.get(index);
            if (turn.token() <= before.token()) {
                violations.add(Violation.at(
                        turn.fromNanos(),
                        "token out of order: %s led with %d after %s had led with %d",
                        turn.node(),
                        turn.token(),
                        before.node(),
                        before.token()));
            }
        }
        Set<Long> given = new HashSet<>();
        for (Event event : events) {
            if (event.is(Kind.ELECTED) && !given.add(event.token())) {
                violations.add(Violation.at(
                        event.nanos(), "token reused: %s was elected with %d", event.source(), event.token()));
            }
        }
        return violations;
    }
}
