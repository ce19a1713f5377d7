package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;

/**
 * No two leases on a job overlap in true time. The check is stricter than that: a lease must have ended by the moment
 * the log frees its job, whether or not anyone is ever granted it.
 */
final class OneLease implements Observer {
    private final World world;

    OneLease(World world) {
        this.world = world;
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        world.turns.forEach(this::leaseSeen);
    }

    @Override
    public void leaseSeen(Turn turn) {
        if (!turn.isValid()) {
            return;
        }
        ClusterView view = world.log.view();
        JobState job = view.jobs().getOrDefault(turn.job, JobState.getDefaultInstance());
        long process =
                view.session(job.getSession()).map(SessionState::getProcess).orElse(0L);
        if (turn.token != job.getToken() || turn.node.process != process) {
            throw new Violation(
                    "one lease",
                    turn + " is valid for " + Timeline.seconds(turn.validUntil() - world.now())
                            + " more, but the log has taken the job from it");
        }
    }
}
