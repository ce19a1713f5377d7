package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.SessionLease;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One grant of one job to this process, from election to release. Its lease is the session's, until it ends. */
final class Turn {
    private enum Phase {
        /** The session has no lease to speak of yet. */
        WAITING,
        LEADING,
        DRAINING,
        /** The lease has ended, or never began. The application's work may still run. */
        ENDED
    }

    /** What all the turns of one process have in common. */
    record Shared(GapMeter gaps, LongFunction<Optional<Sighting>> sightings, BatchTimer releases, BatchTimer marks) {}

    private static final int LEASES_TO_WAIT = 4;

    final long token;
    final Annotations annotations;

    private final String name;
    private final Shared shared;
    private final OutgoingHandover handover;
    private final RetryTimer release = new RetryTimer();
    private final long grantedNanos;
    private @Nullable Lease lease;
    private Phase phase = Phase.WAITING;
    private long phaseNanos;

    private Departure departure = Departure.because(Reasons.FAILOVER, "");
    /** A successor that was passed the job sends the release itself, and should have by then. */
    private long relayedNanos;

    private boolean mayPass;
    private boolean passed;
    private boolean granted = true;
    private boolean running;
    private boolean awaitsRun;
    private boolean drained;
    private boolean stopped;
    private boolean abandoned;
    private boolean overran;

    Turn(JobState job, Shared shared, long now) {
        this.name = job.getName();
        this.token = job.getToken();
        this.shared = shared;
        this.handover = new OutgoingHandover(shared.sightings());
        this.annotations = new Annotations(shared.marks());
        this.grantedNanos = now;
        this.phaseNanos = now;
    }

    void leave(Departure why, long now) {
        handover.leave(why, now);
    }

    void setRunning(boolean inRun) {
        running = inRun;
    }

    /** The application is out of reach and may still be working, so its lease is extended no more. */
    void abandon() {
        abandoned = true;
        if (lease != null) {
            lease.freeze();
        }
    }

    /** Whether it leads, and has nothing to do until something changes. */
    boolean isSteady() {
        return phase == Phase.LEADING && !abandoned && handover.isIdle() && annotations.areLogged();
    }

    /** A session that ran out over one named job's slow stop would count against the whole node. */
    boolean needsSession() {
        return !abandoned && (phase != Phase.ENDED || (overran && granted && !name.equals(Jobs.DEFAULT)));
    }

    boolean hasEnded() {
        return phase == Phase.ENDED;
    }

    boolean wasElected() {
        return lease != null;
    }

    long lastedNanos() {
        return phaseNanos - grantedNanos;
    }

    boolean workMayRun() {
        return lease != null && !stopped;
    }

    boolean isOver() {
        return phase == Phase.ENDED && !granted && !workMayRun();
    }

    /** Whether a closing node has waited long enough for the log to show the release. */
    boolean isDoneWith(Step step) {
        return phase == Phase.ENDED
                && !workMayRun()
                && (!granted || step.isPast(phaseNanos + step.timing.leaseNanos()));
    }

    /** The replica no longer shows this grant. */
    void lose(Step step) {
        granted = false;
        if (phase == Phase.WAITING) {
            enter(Phase.ENDED, step);
        } else if (lease != null && phase != Phase.ENDED) {
            end(step, lease, Ending.LAPSED);
        }
    }

    /** @param mayStart false while the work of an earlier turn still runs */
    void step(Step step, JobState job, SessionLease session, boolean mayStart) {
        if (phase == Phase.WAITING) {
            await(step, job, session, mayStart);
        }
        if (lease != null && phase != Phase.ENDED) {
            hold(step, job, lease);
        }
    }

    /**
     * Work that has not confirmed its stop, or cannot, may count on the last deadline that it was given.
     *
     * @param unavailable why this node should not be given the job straight back; empty if it may
     */
    void releaseIfSafe(Step step, JobState job, String unavailable) {
        if (phase != Phase.ENDED) {
            return;
        }
        long safeNanos = (lease == null ? grantedNanos : lease.givenNanos()) + step.timing.retryNanos();
        if ((workMayRun() || abandoned) && !step.isPast(safeNanos)) {
            step.wakeAt(safeNanos);
            return;
        }
        // It is decided before the first release is sent, since every copy of that must say the same.
        if (mayPass && handover.pass(step, job, releaseOf(step, unavailable), phaseNanos)) {
            passed = true;
            relayedNanos = step.now + step.timing.extendNanos() / 2;
        }
        mayPass = false;
        if (passed && !step.isPast(relayedNanos)) {
            step.wakeAt(relayedNanos);
        } else if (shared.releases()
                .fireIfDue(step, step.timing.retryNanos() / 4, release, step.timing.extendNanos())) {
            step.propose(Command.newBuilder().setRelease(releaseOf(step, unavailable)));
        }
    }

    private Release.Builder releaseOf(Step step, String unavailable) {
        Release.Builder command = Release.newBuilder()
                .setNode(step.self.id())
                .setProcess(step.self.process())
                .setJob(name)
                .setToken(token)
                .setReason(departure.reason())
                .setDetail(departure.detail())
                .setUnavailable(unavailable)
                .setPassedTo(passed ? departure.successor() : "");
        annotations.mark().ifPresent(command::setMark);
        return command;
    }

    private void await(Step step, JobState job, SessionLease session, boolean mayStart) {
        long patienceNanos = phaseNanos + Math.max(LEASES_TO_WAIT * step.timing.leaseNanos(), step.timing.stallNanos());
        if (handover.wish().isPresent() || step.isPast(patienceNanos)) {
            // The application never hears of it, so there is nothing to wait for.
            departure = handover.wish().orElse(departure);
            enter(Phase.ENDED, step);
        } else if (mayStart && session.remainingAt(step.now) > step.timing.extendNanos()) {
            OptionalLong mark = job.hasMark() ? OptionalLong.of(job.getMark()) : OptionalLong.empty();
            lease = new Lease(name, token, mark, job.getLastMove().getLapsedTurnMillis(), session);

            if (name.equals(Jobs.DEFAULT) && !job.getLastMove().getFrom().isEmpty()) {
                annotations.setGap(shared.gaps().until(step.now));
            }
            enter(Phase.LEADING, step);
            step.actions.elected(lease);
        }
    }

    private void hold(Step step, JobState job, Lease held) {
        if (!held.holdsAt(step.now)) {
            end(step, held, Ending.LAPSED);
            return;
        }
        step.wakeAt(held.givenNanos());
        if (abandoned) {
            return;
        }
        if (phase == Phase.LEADING) {
            handover.step(step, job).ifPresent(why -> {
                departure = why;
                enter(Phase.DRAINING, step);
                step.actions.drain(held, why, () -> drained = true);
            });
        }
        if (phase == Phase.DRAINING) {
            drain(step, held);
        }
        if (phase != Phase.ENDED) {
            annotations.step(step, job, awaitsRun);
        }
    }

    private void drain(Step step, Lease held) {
        boolean awaited = awaitsRun;
        awaitsRun = running
                && Reasons.waitsForRun(departure.reason())
                && handover.wish().isEmpty();
        if (awaited || awaitsRun) {
            phaseNanos = step.now;
        }
        long overrunNanos = phaseNanos + step.timing.drainNanos();
        if (drained) {
            end(step, held, Ending.DRAINED);
        } else if (!awaitsRun && step.isPast(overrunNanos)) {
            overran = true;
            end(step, held, Ending.DRAIN_OVERRAN);
        } else {
            step.wakeAt(overrunNanos);
        }
    }

    private void end(Step step, Lease held, Ending ending) {
        held.end();
        enter(Phase.ENDED, step);
        if (ending != Ending.DRAINED) {
            departure = Departure.because(Reasons.FAILOVER, "");
        }
        mayPass = !departure.successor().isEmpty();
        if (name.equals(Jobs.DEFAULT)) {
            shared.gaps().ledUntil(step.isPast(held.givenNanos()) ? held.givenNanos() : step.now);
        }
        step.actions.revoked(held, ending, () -> stopped = true);
    }

    private void enter(Phase next, Step step) {
        phase = next;
        phaseNanos = step.now;
    }
}
