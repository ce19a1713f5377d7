package io.evenkeel.internal.application;

import io.evenkeel.Leadership;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.state.log.Reasons;
import java.time.Duration;
import java.util.function.Consumer;

/** A lease on the real clock, with the ways in which an application can give it up. */
public final class LeaseHandle implements Leadership {
    private final Lease lease;
    private final Consumer<Consumer<Core>> core;

    public LeaseHandle(Lease lease, Consumer<Consumer<Core>> core) {
        this.lease = lease;
        this.core = core;
    }

    @Override
    public String job() {
        return lease.job();
    }

    @Override
    public long token() {
        return lease.token();
    }

    @Override
    public boolean isValid() {
        return lease.holdsAt(System.nanoTime());
    }

    @Override
    public Duration remaining() {
        return Duration.ofNanos(lease.remainingAt(System.nanoTime()));
    }

    @Override
    public void resign() {
        core.accept(rules -> rules.jobs().resign(lease, Departure.because(Reasons.RESIGNED, "")));
    }

    /** Resigns, and has this node wait longer each time before it leads again. */
    public void fail(String why) {
        core.accept(rules -> rules.jobs().resign(lease, Departure.because(Reasons.WORK_FAILED, why)));
    }

    /** For work that cannot be reached and may still run: the lease is left to run out before it is released. */
    public void abandon() {
        core.accept(rules -> rules.jobs().abandon(lease));
    }

    Lease lease() {
        return lease;
    }

    /** Marks the job under this turn's token: within moments, and at the latest with its release. */
    void mark(long value) {
        core.accept(rules -> rules.jobs().mark(lease, value));
    }

    /** While a run is in hand, a move that is not urgent waits for it, however long. */
    void setRunning(boolean running) {
        core.accept(rules -> rules.jobs().setRunning(lease, running));
    }

    @Override
    public String toString() {
        return "Leadership[job=" + job() + ", token=" + token() + "]";
    }
}
