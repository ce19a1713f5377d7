package io.evenkeel.internal.protocol;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Notices that this node commits too slowly to be Raft leader, as with a stalled disk. It takes two slow proposals sent
 * some time apart, since a pause of the whole process makes any one look slow.
 */
final class CommitWatch {
    private static final int LEASES_TO_RECOVER = 30;
    private static final int LEASES_TO_ACT = 2;

    private final NavigableMap<Long, Long> sentNanos = new TreeMap<>();
    private @Nullable Long firstSlowNanos;
    private @Nullable Long slowUntilNanos;

    void proposed(long number, Step step) {
        if (step.raft.leading()) {
            sentNanos.put(number, step.now);
        }
    }

    void ended(long number, boolean committed) {
        if (sentNanos.remove(number) != null && committed) {
            firstSlowNanos = null;
        }
    }

    void step(Step step) {
        if (slowUntilNanos != null && step.reached(slowUntilNanos)) {
            slowUntilNanos = null;
        }
        if (!step.raft.leading() || step.lacksMajority()) {
            sentNanos.clear();
            firstSlowNanos = null;
        }
        while (!sentNanos.isEmpty() && step.reached(sentNanos.firstEntry().getValue() + step.timing.leaseNanos() / 2)) {
            long sent = sentNanos.pollFirstEntry().getValue();
            if (firstSlowNanos == null) {
                firstSlowNanos = sent;
            } else if (sent - firstSlowNanos >= step.timing.renewNanos() / 2) {
                slowUntilNanos = step.now + LEASES_TO_RECOVER * step.timing.leaseNanos();
            }
        }
    }

    boolean isSlow() {
        return slowUntilNanos != null;
    }

    /** Old evidence is reason to rank last, but not to disturb an application that has since been doing well. */
    boolean wasSlowJustNow(Step step) {
        return slowUntilNanos != null
                && slowUntilNanos - step.now > (LEASES_TO_RECOVER - LEASES_TO_ACT) * step.timing.leaseNanos();
    }
}
