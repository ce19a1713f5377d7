package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.state.Reasons;
import org.jspecify.annotations.Nullable;

/** One turn as the application lives it: its work, what it has been told, and its lease in true time. */
final class Shift {
    final Node node;
    final long token;
    final long beganNanos;

    private final World world;
    private final Lease lease;
    private final long beganReading;
    private long validUntil;
    private boolean draining;
    private @Nullable Ending ending;
    private boolean stopping;
    private boolean working = true;
    private boolean abandoned;

    Shift(World world, Node node, Lease lease) {
        this.world = world;
        this.node = node;
        this.lease = lease;
        this.token = lease.token();
        this.beganNanos = world.now();
        this.beganReading = node.stepReading();
    }

    void begin() {
        if (node.machine.workFails) {
            world.agenda.after(LEASE / 1_000, this::fail);
        }
    }

    /** The true time at which the lease ended or will end. A kill leaves it, since a child process may count on it. */
    long validUntil() {
        return validUntil;
    }

    boolean isValid() {
        return world.now() < validUntil;
    }

    /** Asks as an application does, which ends a lease whose deadline has passed. */
    boolean askIsValid() {
        boolean valid = lease.holdsAt(node.readClock());
        lookAtLease();
        return valid;
    }

    /** Asks about a moment when the lease held, which gives its deadline without ending it. */
    long deadlineReading() {
        return beganReading + lease.remainingAt(beganReading);
    }

    boolean hasEnded() {
        return deadlineReading() == beganReading;
    }

    void lookAtLease() {
        validUntil = hasEnded() ? Math.min(validUntil, world.now()) : node.clock.trueTimeOf(deadlineReading());
        world.observers.leaseSeen(this);
    }

    boolean isDraining() {
        return draining;
    }

    @Nullable
    Ending ending() {
        return ending;
    }

    boolean isWorking() {
        return working;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    void drain() {
        draining = true;
        stop();
    }

    void revoke(Ending how) {
        ending = how;
        stop();
    }

    void resign() {
        node.post(core -> core.resign(token, Departure.because(Reasons.RESIGNED, "")));
    }

    void fail() {
        if (working && !stopping && !abandoned) {
            working = false;
            node.post(core -> core.resign(token, Departure.because(Reasons.WORK_FAILED, "thrown")));
            world.observers.workFailed(this);
        }
    }

    /** The application goes out of reach, and works on until its own count of the lease runs out. */
    void abandon() {
        if (working && !abandoned) {
            abandoned = true;
            node.post(core -> core.abandon(token));
            confirm();
        }
    }

    private void stop() {
        if (working && !stopping && !abandoned) {
            stopping = true;
            if (node.machine.stopNanos > LEASE / 8) {
                world.troubledFor(node.machine.stopNanos);
            }
            world.agenda.after(node.machine.stopNanos, () -> node.whenAwake(this::stopped));
        } else if (!working || abandoned) {
            confirm();
        }
    }

    private void stopped() {
        if (!abandoned) {
            working = false;
            confirm();
        }
    }

    private void confirm() {
        if (ending != null) {
            node.post(core -> core.stopped(token));
        } else if (draining && !working) {
            node.post(core -> core.drained(token));
        }
    }

    @Override
    public String toString() {
        return node.machine + " (token " + token + ")";
    }
}
