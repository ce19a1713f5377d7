package io.evenkeel.internal.protocol.sim;

import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** True time, in nanoseconds since the run began, and what is due in it. Ties run in the order they were made. */
final class Agenda {
    private record Event(long nanos, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return nanos != other.nanos ? Long.compare(nanos, other.nanos) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long now;
    private long made;

    long now() {
        return now;
    }

    void at(long nanos, Runnable action) {
        events.add(new Event(Math.max(nanos, now), made++, action));
    }

    void after(long nanos, Runnable action) {
        at(now + nanos, action);
    }

    /** Runs until the condition holds or the limit has come, and says whether it holds. */
    boolean runUntil(BooleanSupplier condition, long limitNanos) {
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.peek().nanos() > limitNanos) {
                now = Math.max(now, limitNanos);
                return condition.getAsBoolean();
            }
            Event next = events.poll();
            now = next.nanos();
            next.action().run();
        }
        return true;
    }
}
