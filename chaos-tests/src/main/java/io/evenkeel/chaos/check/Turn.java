package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The time in which one node was entitled to act on one token.
 *
 * <p>It begins with the clock reading before the first true {@code isValid()}; the turn had been handed over by then, and
 * a lease never comes back, so it held. It lasts as long as {@code remaining()} ever promised, so a killed or frozen
 * leader's turn runs on without it. Only a job that says it has stopped gives up the rest of that promise.
 */
public record Turn(String node, long token, long fromNanos, long untilNanos) {
    private record Holder(String node, long token) {}

    /** In the order in which they began, from events in the order in which they happened. */
    public static List<Turn> allIn(List<Event> events) {
        Map<Holder, List<Event>> answers = new LinkedHashMap<>();
        Map<Holder, Long> stops = new HashMap<>();
        for (Event event : events) {
            Holder holder = new Holder(event.source(), event.token());
            if (event.is(Kind.VALID)) {
                answers.computeIfAbsent(holder, key -> new ArrayList<>()).add(event);
            } else if (event.is(Kind.STOPPED)) {
                stops.put(holder, event.nanos());
            }
        }
        return answers.entrySet().stream()
                .map(turn -> of(turn.getValue(), stops.getOrDefault(turn.getKey(), Long.MAX_VALUE)))
                .sorted(Comparator.comparingLong(Turn::fromNanos))
                .toList();
    }

    private static Turn of(List<Event> answers, long stoppedNanos) {
        Event first = answers.get(0);
        long lastValidNanos = answers.get(answers.size() - 1).nanos();
        long promisedNanos = answers.stream().mapToLong(Event::number).max().orElseThrow();
        long untilNanos = Math.max(lastValidNanos, Math.min(promisedNanos, stoppedNanos));
        return new Turn(first.source(), first.token(), first.nanos(), untilNanos);
    }
}
