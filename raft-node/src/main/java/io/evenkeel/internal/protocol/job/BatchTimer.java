package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import org.jspecify.annotations.Nullable;

/** Gathers one kind of command from many jobs. The first goes at once; those close behind it wait and go together. */
final class BatchTimer {
    private @Nullable Long firedNanos;

    /** As {@link RetryTimer#fireIfDue}, but batches are at least {@code pauseNanos} apart. */
    boolean fireIfDue(Step step, long pauseNanos, RetryTimer retry, long intervalNanos) {
        if (firedNanos != null && firedNanos != step.now && !step.isPast(firedNanos + pauseNanos)) {
            step.wakeAt(firedNanos + pauseNanos);
            return false;
        }
        boolean due = retry.fireIfDue(step, intervalNanos);
        if (due) {
            firedNanos = step.now;
        }
        return due;
    }
}
