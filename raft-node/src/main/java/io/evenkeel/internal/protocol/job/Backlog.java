package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Step;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Jobs that have something to do, and are let at it some hundreds at a time. Thousands of threads that all stop at once
 * would keep the core from extending its lease. A job that takes long soon ceases to count, so it holds up no other.
 */
final class Backlog {
    private static final int AT_ONCE = 512;

    private final Set<LocalJob> waiting = new LinkedHashSet<>();
    private final Set<LocalJob> counted = new HashSet<>();
    private long countedUntilNanos;

    void add(LocalJob job) {
        waiting.add(job);
    }

    /** The job has been let in some other way, or has finished. */
    void remove(LocalJob job) {
        waiting.remove(job);
        counted.remove(job);
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void admit(Step step, Collection<LocalJob> active) {
        if (waiting.isEmpty()) {
            return;
        }
        if (counted.isEmpty() || step.isPast(countedUntilNanos)) {
            counted.clear();
            countedUntilNanos = step.now + 2 * step.timing.retryNanos();
        }
        for (Iterator<LocalJob> jobs = waiting.iterator(); jobs.hasNext() && counted.size() < AT_ONCE; jobs.remove()) {
            LocalJob job = jobs.next();
            counted.add(job);
            active.add(job);
        }
    }

    void admitAll(Collection<LocalJob> active) {
        if (!waiting.isEmpty()) {
            active.addAll(waiting);
            waiting.clear();
        }
    }

    /** Has the core woken when more can be admitted. */
    void wake(Step step) {
        if (!waiting.isEmpty()) {
            step.wakeAt(counted.size() < AT_ONCE ? step.now + 1 : countedUntilNanos);
        }
    }
}
