package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Every report of one cycle has the same digest, from whichever node or life of a node.
 *
 * @param comparisons how many reports had an earlier one to be compared with
 */
record Digests(List<Violation> violations, int comparisons) {
    static Digests in(List<Event> events) {
        List<Violation> violations = new ArrayList<>();
        Map<Long, Event> firsts = new HashMap<>();
        int comparisons = 0;
        for (Event event : events) {
            Event first = event.is(Kind.CYCLE) ? firsts.putIfAbsent(event.number(), event) : null;
            if (first == null) {
                continue;
            }
            comparisons++;
            if (!first.text().equals(event.text())) {
                violations.add(Violation.at(
                        event.nanos(),
                        "digests differ at cycle %d: %s has %s, %s has %s",
                        event.number(),
                        first.source(),
                        first.text(),
                        event.source(),
                        event.text()));
            }
        }
        return new Digests(violations, comparisons);
    }
}
