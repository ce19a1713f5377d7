package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** No node exits or gives up unless it was told to, and the cluster always recovers in the end. */
final class Mishaps {
    private Mishaps() {}

    static List<Violation> in(List<Event> events) {
        List<Violation> violations = new ArrayList<>();
        Set<String> dismissed = new HashSet<>();
        for (Event event : events) {
            String node = event.source();
            switch (event.kind()) {
                case DISMISSED -> dismissed.add(node);
                case LISTENING -> dismissed.remove(node);
                case FAILED -> {
                    if (!dismissed.contains(node)) {
                        violations.add(Violation.at(event.nanos(), "%s gave up: %s", node, event.text()));
                    }
                }
                case CRASHED ->
                    violations.add(Violation.at(event.nanos(), "%s exited with status %d", node, event.number()));
                case STUCK -> violations.add(Violation.at(event.nanos(), "waited in vain for %s", event.text()));
                default -> {}
            }
        }
        return violations;
    }
}
