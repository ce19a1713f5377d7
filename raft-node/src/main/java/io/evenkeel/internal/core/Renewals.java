package io.evenkeel.internal.core;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Renew;
import java.util.OptionalLong;

/** Keeps one turn's lease alive. */
final class Renewals {
    private final Serials serials;
    private final Lease lease;
    private final long grantSerial;
    private final OptionalLong gapNanos;
    private final Pace pace = new Pace();
    private long route = -1;
    private long lastSerialOnOldRoute;

    Renewals(Step step, Serials serials, Lease lease, OptionalLong gapNanos) {
        this.serials = serials;
        this.lease = lease;
        this.grantSerial = step.grant.getSerial();
        this.gapNanos = gapNanos;
        pace.restart(step);
    }

    void step(Step step) {
        if (route != step.route.changes()) {
            route = step.route.changes();
            lastSerialOnOldRoute = serials.last();
        }
        boolean first = step.grant.getSerial() == grantSerial;
        long intervalNanos = step.timing.renewNanos();
        if (serials.last() == grantSerial) {
            // The grant may have been slow to commit, and the history waits for the gap.
            intervalNanos = step.timing.retryNanos() / 2;
        } else if (step.isProposing()) {
            // An entry is going out anyway. Riding along spares every disk a write.
            intervalNanos /= 2;
        }
        if (pace.allows(step, intervalNanos)) {
            Renew.Builder renew = Renew.newBuilder()
                    .setToken(lease.token())
                    .setProcess(step.self.process())
                    .setSerial(serials.next(step));
            if (first) {
                gapNanos.ifPresent(nanos -> renew.setGapMicros(nanos / 1_000));
            }
            step.propose(Command.newBuilder().setRenew(renew));
        }
    }

    void hurry() {
        pace.hurry();
    }

    /** Whether that node is the Raft leader and has committed a renewal as such. */
    boolean wentThrough(Step step, String id) {
        return step.route.leadsTo(id) && route == step.route.changes() && step.grant.getSerial() > lastSerialOnOldRoute;
    }
}
