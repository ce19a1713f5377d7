package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Renew;
import java.util.OptionalLong;

/** Keeps one turn's lease alive. */
final class Renewals {
    private final Serials serials;
    private final Lease lease;
    private final long grantSerial;
    private final OptionalLong gapNanos;
    private final RetryTimer retry = new RetryTimer();
    private final Grace grace;
    private boolean renewed;
    private long route = -1;
    private long lastStaleSerial;
    private long acceptedSerial;

    Renewals(Step step, Serials serials, Lease lease, OptionalLong gapNanos) {
        this.serials = serials;
        this.lease = lease;
        this.grantSerial = step.grant.getSerial();
        this.acceptedSerial = grantSerial;
        this.gapNanos = gapNanos;
        this.grace = new Grace(step.now);
        retry.restart(step);
    }

    void step(Step step) {
        if (route != step.route.changes()) {
            route = step.route.changes();
            lastStaleSerial = serials.last();
        }
        if (acceptedSerial != step.grant.getSerial()) {
            acceptedSerial = step.grant.getSerial();
            grace.renewalTook(serials.ageNanos(acceptedSerial, step), step.now);
        }
        boolean first = step.grant.getSerial() == grantSerial;
        long intervalNanos = step.timing.renewNanos();
        if (!renewed) {
            // The grant may have been slow to commit, and the history waits for the gap.
            intervalNanos = step.timing.retryNanos() / 2;
        } else if (step.isProposing()) {
            // An entry is going out anyway. Riding along spares every disk a write, and keeps step with the cycles.
            intervalNanos = 0;
        } else if (grace.isOverdue(step)) {
            // The trouble may come at any moment.
            intervalNanos = step.timing.retryNanos();
        }
        if (retry.allows(step, intervalNanos)) {
            renewed = true;
            Renew.Builder renew = Renew.newBuilder()
                    .setToken(lease.token())
                    .setProcess(step.self.process())
                    .setGraceMillis(grace.askMillis(step))
                    .setSerial(serials.next(step));
            if (first) {
                gapNanos.ifPresent(nanos -> renew.setGapMicros(nanos / 1_000));
            }
            step.propose(Command.newBuilder().setRenew(renew));
        }
    }

    /** Renews at once, and takes no earlier renewal as proof of a Raft leader. */
    void proveAgain() {
        lastStaleSerial = serials.last();
        retry.hurry();
    }

    /** Whether that node is the Raft leader and has committed a renewal as such. */
    boolean wentThrough(Step step, String id) {
        return step.route.leadsTo(id) && route == step.route.changes() && step.grant.getSerial() > lastStaleSerial;
    }
}
