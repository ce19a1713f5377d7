package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A quarter of a second or more with no write taken. Writes count, since a frozen leader's lease serves nobody.
 *
 * @param unexcusedNanos its longest stretch with no fault in force
 */
public record Outage(long fromNanos, long untilNanos, long unexcusedNanos) {
    private static final long SHORTEST_NANOS = Duration.ofMillis(250).toNanos();

    /** From the first write on. One that is still open when the history ends counts up to there. */
    static List<Outage> allIn(List<Event> events) {
        List<Outage> outages = new ArrayList<>();
        Event lastWrite = null;
        long previousNanos = 0;
        long stretchNanos = 0;
        long longestNanos = 0;
        int faults = 0;
        for (int index = 0; index < events.size(); index++) {
            Event event = events.get(index);
            stretchNanos = faults > 0 ? 0 : stretchNanos + event.nanos() - previousNanos;
            longestNanos = Math.max(longestNanos, stretchNanos);
            previousNanos = event.nanos();
            if (event.is(Kind.SETTLED)) {
                outages.clear();
            } else if (event.is(Kind.FAULT)) {
                faults++;
            } else if (event.is(Kind.OVER)) {
                faults--;
            }
            boolean ends = event.is(Kind.ACCEPTED) || index == events.size() - 1;
            if (ends && lastWrite != null && event.nanos() - lastWrite.nanos() >= SHORTEST_NANOS) {
                outages.add(new Outage(lastWrite.nanos(), event.nanos(), longestNanos));
            }
            if (ends) {
                lastWrite = event;
                stretchNanos = 0;
                longestNanos = 0;
            }
        }
        return outages;
    }
}
