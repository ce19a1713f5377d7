package io.evenkeel.internal.protocol;

import java.util.NavigableMap;
import java.util.TreeMap;

/** Numbers this process's grants and renewals, and remembers the clock as it stood before each was sent. */
final class Serials {
    private final NavigableMap<Long, Long> sentNanos = new TreeMap<>();
    private long last;

    long next(Step step) {
        sentNanos.values().removeIf(sent -> step.now - sent > step.timing.leaseNanos() + step.timing.maxGraceNanos());
        sentNanos.put(++last, step.now);
        return last;
    }

    long last() {
        return last;
    }

    /** How long ago that was sent; a lease if it has been forgotten. */
    long ageNanos(long serial, Step step) {
        return step.now - sentNanos.getOrDefault(serial, step.now - step.timing.leaseNanos());
    }

    /** The deadline that the current stamp earns this process; the present if it is another's or too old to matter. */
    long earnedDeadline(Step step) {
        Long sent = step.grant.getProcess() == step.self.process() ? sentNanos.get(step.grant.getSerial()) : null;
        return sent == null ? step.now : sent + step.timing.heldNanos(step.replica.graceNanos());
    }
}
