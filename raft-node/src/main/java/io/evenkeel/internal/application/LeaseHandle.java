package io.evenkeel.internal.application;

import io.evenkeel.Leadership;
import io.evenkeel.internal.protocol.Core;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.state.Reasons;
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
        core.accept(rules -> rules.resign(token(), Departure.because(Reasons.RESIGNED, "")));
    }

    /** Resigns, and has this node wait longer each time before it leads again. */
    public void fail(String why) {
        core.accept(rules -> rules.resign(token(), Departure.because(Reasons.WORK_FAILED, why)));
    }

    /** For work that cannot be reached and may still run: the lease is left to run out, and is never released. */
    public void abandon() {
        core.accept(rules -> rules.abandon(token()));
    }

    @Override
    public String toString() {
        return "Leadership[token=" + token() + "]";
    }
}
