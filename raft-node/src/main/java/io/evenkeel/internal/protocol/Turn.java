package io.evenkeel.internal.protocol;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.state.Reasons;
import java.util.OptionalLong;

/** One grant won by this process, from election to release. */
final class Turn {
    private enum Phase {
        LEADING,
        DRAINING,
        /** The lease has ended, but the application's work may still run. */
        STOPPING,
        RELEASING,
        OVER
    }

    private final Serials serials;
    private final Lease lease;
    private final Renewals renewals;
    private final Handover handover;
    private final RetryTimer release = new RetryTimer();
    private final long beganNanos;
    private Phase phase = Phase.LEADING;
    private long phaseNanos;
    private Departure departure = Departure.because(Reasons.FAILOVER, "");
    private boolean drained;
    private boolean stopped;
    private boolean abandoned;
    private boolean overran;

    Turn(Step step, Serials serials, OptionalLong gapNanos, boolean mayLead) {
        this.serials = serials;
        this.lease = new Lease(step.grant.getToken(), serials.earnedDeadline(step));
        this.renewals = new Renewals(step, serials, lease, gapNanos);
        this.handover = new Handover(renewals);
        this.beganNanos = step.now;
        this.phaseNanos = step.now;
        if (mayLead && lease.holdsAt(step.now)) {
            step.actions.elected(lease);
        } else {
            // Too late or no longer wanted. The application never hears of it, so there is nothing to wait for.
            lease.end();
            phase = Phase.RELEASING;
        }
    }

    long token() {
        return lease.token();
    }

    long beganNanos() {
        return beganNanos;
    }

    boolean isOver() {
        return phase == Phase.OVER;
    }

    boolean outstaysLease(Step step) {
        return phase == Phase.STOPPING && step.reached(phaseNanos + step.timing.renewNanos());
    }

    void leave(Departure why, long now) {
        handover.leave(why, now);
    }

    void drained() {
        drained = true;
    }

    void stopped() {
        stopped = true;
    }

    void abandon() {
        abandoned = true;
    }

    void step(Step step) {
        boolean current = step.grant.getToken() == lease.token() && step.replica.isHeld();
        if (current) {
            lease.extend(serials.earnedDeadline(step), step.now);
        } else {
            lease.end();
        }
        if (phase == Phase.LEADING || phase == Phase.DRAINING) {
            hold(step);
        }
        if (phase == Phase.STOPPING && stopped) {
            enter(overran || abandoned ? Phase.OVER : Phase.RELEASING, step);
            if (phase == Phase.RELEASING && current && !departure.successor().isEmpty()) {
                step.actions.offer(departure.successor(), release(step));
                release.restart(step);
            }
        }
        if (phase == Phase.RELEASING) {
            if (!current || step.lacksMajority() || step.reached(phaseNanos + step.timing.leaseNanos())) {
                enter(Phase.OVER, step);
            } else if (release.allows(step, step.timing.retryNanos() * 2)) {
                step.propose(Command.newBuilder().setRelease(release(step)));
            }
        }
    }

    private void hold(Step step) {
        if (step.reached(step.now + lease.remainingAt(step.now))) {
            end(step, Ending.LAPSED);
            return;
        }
        if (abandoned) {
            return;
        }
        if (phase == Phase.LEADING) {
            handover.step(step).ifPresent(why -> {
                departure = why;
                enter(Phase.DRAINING, step);
                step.actions.drain(lease.token(), why);
            });
        }
        if (phase == Phase.DRAINING && drained) {
            end(step, Ending.DRAINED);
        } else if (phase == Phase.DRAINING && step.reached(phaseNanos + step.timing.drainNanos())) {
            overran = true;
            end(step, Ending.DRAIN_OVERRAN);
        } else {
            renewals.step(step);
        }
    }

    private void end(Step step, Ending ending) {
        lease.end();
        enter(Phase.STOPPING, step);
        step.actions.revoked(lease.token(), ending);
    }

    private void enter(Phase next, Step step) {
        phase = next;
        phaseNanos = step.now;
    }

    private Release release(Step step) {
        return Release.newBuilder()
                .setToken(lease.token())
                .setProcess(step.self.process())
                .setSuccessor(departure.successor())
                .setReason(departure.reason())
                .build();
    }
}
