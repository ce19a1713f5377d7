package io.evenkeel.internal.application;

import io.evenkeel.internal.threads.Threads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Keeps asking {@code eligibleWhen}. An answer of no, an exception or no answer at all is a veto. */
public final class EligibilityCheck implements AutoCloseable {
    // Counted in beats rather than by the clock, so that a pause of the whole JVM does not look like a stuck check.
    private static final int BEATS_UNTIL_STUCK = 4;

    private final BooleanSupplier check;
    private final Runnable changed;
    private final ScheduledExecutorService threads;
    private final AtomicInteger beatsUnanswered = new AtomicInteger();
    private volatile String veto = "eligibleWhen has not answered yet";

    @SuppressWarnings("FutureReturnValueIgnored") // The beat ends with its pool.
    public EligibilityCheck(BooleanSupplier check, Duration beat, Threads threads, Runnable changed) {
        this.check = check;
        this.changed = changed;
        this.threads = Executors.newScheduledThreadPool(2, threads.factory("eligibility"));
        this.threads.scheduleWithFixedDelay(this::beat, 0, beat.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void beat() {
        int unanswered = beatsUnanswered.getAndIncrement();
        if (unanswered == 0) {
            threads.execute(this::ask);
        } else if (unanswered >= BEATS_UNTIL_STUCK) {
            set("eligibleWhen does not answer");
        }
    }

    private void ask() {
        String answer;
        try {
            answer = check.getAsBoolean() ? "" : "eligibleWhen is false";
        } catch (Throwable e) {
            answer = "eligibleWhen threw " + e;
        }
        set(answer);
        beatsUnanswered.set(0);
    }

    private void set(String next) {
        if (!veto.equals(next)) {
            veto = next;
            changed.run();
        }
    }

    /** Empty while the node may lead. */
    public String veto() {
        return veto;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
