package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.state.log.Reasons;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One turn as the application lives it: its work, what it has been told, and its lease in true time. */
final class Turn {
    final Node node;
    final String job;
    final long token;
    final long beganNanos;

    private final World world;
    private final Lease lease;
    private final long beganReading;
    private long validUntil;
    private long givenUntil;
    private Runnable confirmation = () -> {};
    private boolean draining;
    private @Nullable Ending ending;
    private boolean stopping;
    private boolean working = true;
    private boolean abandoned;

    Turn(World world, Node node, Lease lease) {
        this.world = world;
        this.node = node;
        this.lease = lease;
        this.job = lease.job();
        this.token = lease.token();
        this.beganNanos = world.now();
        this.beganReading = node.stepReading();
    }

    void begin() {
        if (node.machine.running) {
            setRunning(true);
        }
        if (node.machine.workFails) {
            world.agenda.after(LEASE / 1_000, this::fail);
        }
    }

    /** The true time at which the lease ended or will end. A kill leaves it, since a child process may count on it. */
    long validUntil() {
        return validUntil;
    }

    /** The latest true time that its work can have been told that it has. */
    long givenUntil() {
        return givenUntil;
    }

    OptionalLong mark() {
        return lease.mark();
    }

    void mark(long value) {
        node.post(core -> core.jobs().mark(lease, value));
    }

    void setRunning(boolean running) {
        node.post(core -> core.jobs().setRunning(lease, running));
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
        givenUntil = Math.max(givenUntil, validUntil);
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

    void drain(Runnable drained) {
        confirmation = drained;
        draining = true;
        stop();
    }

    void revoke(Ending how, Runnable stopped) {
        confirmation = stopped;
        ending = how;
        stop();
    }

    void resign() {
        node.post(core -> core.jobs().resign(lease, Departure.because(Reasons.RESIGNED, "")));
    }

    void fail() {
        if (working && !stopping && !abandoned) {
            working = false;
            node.post(core -> core.jobs().resign(lease, Departure.because(Reasons.WORK_FAILED, "thrown")));
            world.observers.workFailed(this);
        }
    }

    /** The application goes out of reach, and works on until its own count of the lease runs out. */
    void abandon() {
        if (working && !abandoned) {
            abandoned = true;
            node.post(core -> core.jobs().abandon(lease));
            confirm();
        }
    }

    private void stop() {
        if (working && !stopping && !abandoned) {
            stopping = true;
            if (node.machine.stopNanos > LEASE / 8) {
                world.troubledFor(node.machine.stopNanos);
            }
            long spreadNanos = node.machine.stopSpreadNanos;
            world.agenda.after(
                    node.machine.stopNanos + (spreadNanos == 0 ? 0 : world.random.nextLong(spreadNanos)),
                    () -> node.whenAwake(this::stopped));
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
        Runnable confirmed = confirmation;
        if (ending != null || (draining && !working)) {
            node.post(core -> confirmed.run());
        }
    }

    @Override
    public String toString() {
        return node.machine + " (" + job + ", token " + token + ")";
    }
}
