package io.evenkeel.chaos.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The events of one run as they arrive. Any thread may add, read or wait. Searches pass over named jobs' events. */
public final class Journal {
    private final List<Event> events = new ArrayList<>();

    private final List<Event> ofNamedJobs = new ArrayList<>();
    private final Map<String, Long> writtenNanos = new HashMap<>();

    public synchronized void add(Event event) {
        (event.isOfDefaultJob() ? events : ofNamedJobs).add(event);
        if (event.is(Kind.ACCEPTED)) {
            writtenNanos.put(event.job(), event.nanos());
        }
        notifyAll();
    }

    /** Adds an event of the harness's own. */
    public void add(Kind kind, long number, String text) {
        add(Event.now(Event.HARNESS, kind, 0, number, text));
    }

    /** In the order in which they happened. */
    public synchronized List<Event> events() {
        return Stream.concat(events.stream(), ofNamedJobs.stream())
                .sorted(Comparator.comparingLong(Event::nanos))
                .toList();
    }

    public synchronized boolean hasWrittenSince(String job, long nanos) {
        return writtenNanos.getOrDefault(job, nanos) > nanos;
    }

    /** The match that arrived last. */
    public synchronized Optional<Event> last(Predicate<Event> wanted) {
        for (int index = events.size() - 1; index >= 0; index--) {
            if (wanted.test(events.get(index))) {
                return Optional.of(events.get(index));
            }
        }
        return Optional.empty();
    }

    /** The first match to have happened after that time, whether it has arrived yet or not. */
    public synchronized Optional<Event> await(long afterNanos, Predicate<Event> wanted, Duration patience)
            throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        for (int index = 0; index < events.size() || awaitArrival(index, deadline); index++) {
            Event event = events.get(index);
            if (event.nanos() > afterNanos && wanted.test(event)) {
                return Optional.of(event);
            }
        }
        return Optional.empty();
    }

    /** Asks again with each arrival, until there is an answer or the time runs out. */
    public synchronized <T> Optional<T> await(Supplier<Optional<T>> question, Duration patience)
            throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        Optional<T> answer = question.get();
        while (answer.isEmpty() && deadline - System.nanoTime() > 0 && awaitArrival(events.size(), deadline)) {
            answer = question.get();
        }
        return answer;
    }

    private synchronized boolean awaitArrival(int index, long deadlineNanos) throws InterruptedException {
        while (index >= events.size() && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        return index < events.size();
    }
}
