package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that the candidates of one election have said. */
public final class Events {
    private final List<Event> heard = new ArrayList<>();
    private @Nullable Event leader;

    synchronized void add(Event event) {
        heard.add(event);
        if (event.kind() == Event.Kind.ELECTED) {
            leader = event;
        } else if (event.kind() == Event.Kind.LOST || event.kind() == Event.Kind.DRAINED) {
            gone(event.who());
        }
        notifyAll();
    }

    synchronized void gone(String who) {
        if (leader != null && leader.who().equals(who)) {
            leader = null;
        }
    }

    public synchronized List<Event> since(long nanos, Event.Kind kind) {
        return heard.stream()
                .filter(event -> event.kind() == kind && event.nanos() >= nanos)
                .toList();
    }

    public String awaitLeader() throws InterruptedException, TimeoutException {
        return await("a leader", () -> Optional.ofNullable(leader)).who();
    }

    /** The first such event since then. */
    public Event await(long nanos, Event.Kind kind, Predicate<String> who)
            throws InterruptedException, TimeoutException {
        return await(
                kind.name(),
                () -> since(nanos, kind).stream()
                        .filter(event -> who.test(event.who()))
                        .findFirst());
    }

    private synchronized Event await(String what, Supplier<Optional<Event>> search)
            throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + Lab.PATIENCE.toNanos();
        while (System.nanoTime() < deadline) {
            Optional<Event> found = search.get();
            if (found.isPresent()) {
                return found.get();
            }
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        throw new TimeoutException("waited in vain for " + what);
    }
}
