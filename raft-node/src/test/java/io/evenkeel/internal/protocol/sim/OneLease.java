package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.state.ClusterView;

/**
 * No two leases overlap in true time. The check is stricter than that: a lease must have ended by the moment the next
 * grant commits, whether or not its winner ever hears of it.
 */
final class OneLease implements Observer {
    private static final String NAME = "one lease";

    private final World world;

    OneLease(World world) {
        this.world = world;
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        if (logged.view.grant().getToken() != before.grant().getToken()) {
            world.shifts.forEach(this::leaseSeen);
        }
    }

    @Override
    public void leaseSeen(Shift shift) {
        GrantState grant = world.log.view().grant();
        if (shift.isValid() && (shift.token != grant.getToken() || shift.node.process != grant.getProcess())) {
            throw new Violation(
                    NAME,
                    shift + " is valid for " + Timeline.seconds(shift.validUntil() - world.now())
                            + " more, but another process, on " + grant.getHolder() + ", has token "
                            + grant.getToken());
        }
    }
}
