package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;

/**
 * No two leases on a job overlap in true time. The check is stricter than that: a lease must have ended by the moment
 * the log frees its job, whether or not anyone is ever granted it. One that begins ahead of the log must have the job
 * reserved for its session, and the last holder's work must count on no lease.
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
    public void elected(Turn turn) {
        for (Turn other : world.turns) {
            boolean counts = other.isValid() || (other.isWorking() && world.now() < other.givenUntil());
            if (other.job.equals(turn.job)
                    && counts
                    && turn.node.clock.trueTimeOf(turn.deadlineReading()) > world.now()) {
                throw new Violation("one lease", turn + " begins while " + other + " counts on its lease");
            }
        }
        if (turn.token
                > world.log
                        .view()
                        .jobs()
                        .getOrDefault(turn.job, JobState.getDefaultInstance())
                        .getToken()) {
            world.count(null, "turn begun ahead of the log");
        }
    }

    @Override
    public void leaseSeen(Turn turn) {
        if (!turn.isValid()) {
            return;
        }
        ClusterView view = world.log.view();
        JobState job = view.jobs().getOrDefault(turn.job, JobState.getDefaultInstance());
        boolean reserved = Jobs.isHeld(job) && turn.token == job.getIntent().getToken();
        long process = view.session(reserved ? job.getIntent().getTargetSession() : job.getSession())
                .map(SessionState::getProcess)
                .orElse(0L);
        if (!(reserved || turn.token == job.getToken()) || turn.node.process != process) {
            throw new Violation(
                    "one lease",
                    turn + " is valid for " + Timeline.seconds(turn.validUntil() - world.now())
                            + " more, but the log has taken the job from it");
        }
    }
}
