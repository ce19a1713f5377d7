package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.job.Jobs;

/** What a new Raft leader waits for before it places jobs, and before it makes cycles. */
final class NewLeaderWait {
    private final Cycles cycles;
    private boolean mayPlace;
    private boolean mayMakeCycles;

    NewLeaderWait(Cycles cycles) {
        this.cycles = cycles;
    }

    void restart() {
        mayPlace = false;
        mayMakeCycles = false;
    }

    /** @param hasExpired whether a session is about to be ended, which cannot wait for samples */
    void step(Step step, boolean hasExpired) {
        mayPlace = mayPlace || hasHeardEnough(step);
        if (mayPlace && !mayMakeCycles) {
            cycles.inherit(step);
            mayMakeCycles = hasExpired || hasAllSamples(step);
        }
    }

    boolean mayPlace() {
        return mayPlace;
    }

    boolean mayMakeCycles() {
        return mayMakeCycles;
    }

    /** The others get a moment to answer, report and declare themselves, lest the quickest win. */
    private boolean hasHeardEnough(Step step) {
        long patienceNanos = step.route.sinceNanos() + 2 * step.timing.retryNanos();
        step.wakeAt(patienceNanos);
        JobState job = step.view.defaultJob();
        boolean heardAll = !step.view.members().isEmpty()
                && step.view.members().stream()
                        .allMatch(member -> (Jobs.isHeld(job) && member.id().equals(job.getHolder()))
                                || (step.seemsLive(member.id())
                                        && cycles.hasHeardFrom(member)
                                        && step.view.ranking().contains(member.id())));
        return heardAll || step.isPast(patienceNanos);
    }

    /**
     * Cycles are not made anew without the samples of a node that may only be pausing, as the last Raft leader may be.
     * It would pass for silent, and lose its averages.
     */
    private boolean hasAllSamples(Step step) {
        SessionState holder =
                step.view.session(step.view.defaultJob().getSession()).orElse(SessionState.getDefaultInstance());
        long patienceNanos = step.route.sinceNanos() + step.timing.leaseNanos() + Timing.nanos(holder.getGraceMillis());
        step.wakeAt(patienceNanos);
        return step.isPast(patienceNanos)
                || step.view.members().stream()
                        .filter(member ->
                                step.seemsLive(member.id()) || member.id().equals(holder.getNode()))
                        .allMatch(cycles::hasHeardFrom);
    }
}
