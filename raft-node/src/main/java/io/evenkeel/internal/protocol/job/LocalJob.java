package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.SessionLease;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Pass;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One job as this process has to do with it: its offer, its turn, and whether it is fit for another. */
final class LocalJob {
    private static final String OUTSTAYS = "work from its last turn is still running";
    private static final int MAX_DOUBLINGS = 8;
    private static final int LEASES_TO_FORGIVE = 30;

    final String name;

    private final Turn.Shared shared;
    /** Null unless it is offered. */
    private @Nullable Double priority;

    private @Nullable Turn turn;
    /** An earlier turn whose work has not stopped. */
    private @Nullable Turn lingering;

    private @Nullable IncomingPass incoming;
    private @Nullable Departure resignation;
    private long lastToken;
    private int failures;
    private String restReason = "";
    private long restUntilNanos;
    private @Nullable Long endedNanos;
    private String veto = "";
    private String unavailable = "";

    LocalJob(String name, Turn.Shared shared) {
        this.name = name;
        this.shared = shared;
    }

    void offer(@Nullable Double newPriority) {
        priority = newPriority;
    }

    void veto(String why) {
        veto = why;
    }

    Optional<JobOffer> offer() {
        return Optional.ofNullable(priority)
                .map(value -> JobOffer.newBuilder()
                        .setJob(name)
                        .setPriority(value)
                        .setUnavailable(unavailable)
                        .build());
    }

    String unavailable() {
        return unavailable;
    }

    long lastToken() {
        return lastToken;
    }

    Optional<Turn> turn() {
        return Optional.ofNullable(turn);
    }

    void resign(Departure why) {
        if (resignation == null) {
            resignation = why;
        }
    }

    void passed(Pass pass) {
        if (incoming == null || incoming.token() < pass.getToken()) {
            incoming = new IncomingPass(pass);
        }
    }

    /** Whether there is nothing to do for it until it is granted. */
    boolean isIdle() {
        return turn == null && lingering == null && unavailable.isEmpty();
    }

    /** Whether it leads, with nothing else under way. */
    boolean isSteady() {
        return turn != null && turn.isSteady() && incoming == null && lingering == null && unavailable.isEmpty();
    }

    /** The replica shows the job as this session's. */
    void granted(Step step, JobState job) {
        if (job.getToken() <= lastToken) {
            return;
        }
        if (turn != null) {
            turn.lose(step);
            lingering = turn.workMayRun() ? turn : lingering;
        }
        lastToken = job.getToken();
        turn = new Turn(job, shared, step.now);
        resignation = null;
        endedNanos = lingering == null ? null : Objects.requireNonNullElse(endedNanos, step.now);
    }

    /** @param nodeLeaves why the node gives up all its jobs, if it does */
    void step(Step step, long session, SessionLease lease, Optional<Departure> nodeLeaves) {
        if (lingering != null && !lingering.workMayRun()) {
            lingering = null;
            endedNanos = null;
        }
        JobState job = aheadOfLog(step, session).orElse(step.view.jobs().get(name));
        Turn current = turn;
        if (current == null) {
            unavailable = whyUnavailable(step);
            return;
        }
        boolean granted =
                job != null && Jobs.isHeld(job) && job.getSession() == session && job.getToken() == current.token;
        boolean hadEnded = current.hasEnded();
        if (job != null && !hadEnded) {
            reasonToLeave(step, job, nodeLeaves).ifPresent(why -> current.leave(why, step.now));
        }
        if (job != null && granted) {
            current.step(step, job, lease, lingering == null);
        } else {
            current.lose(step);
        }
        if (!hadEnded && current.hasEnded() && current.wasElected()) {
            endedNanos = step.now;
            restAfter(step, current.lastedNanos());
        }
        unavailable = whyUnavailable(step);
        if (job != null && granted) {
            current.releaseIfSafe(step, job, current.workMayRun() ? OUTSTAYS : unavailable);
        }
        if (current.isOver()) {
            turn = null;
        }
    }

    /** The job as the log will have it, while it has been passed to this session and the replica does not show that. */
    private Optional<JobState> aheadOfLog(Step step, long session) {
        IncomingPass pass = incoming;
        if (pass == null || !pass.isAheadOfLog(step, session)) {
            incoming = null;
            return Optional.empty();
        }
        JobState job = pass.asGranted(step);
        if (job.getToken() > lastToken) {
            granted(step, job);
            shared.gaps().passedAt(pass.endedNanos());
            // If the holder's session expires before its release is logged, its last mark is known only here.
            if (turn != null && job.hasMark()) {
                turn.annotations.setMark(job.getMark());
            }
        }
        pass.relayRelease(step);
        return Optional.of(job);
    }

    private Optional<Departure> reasonToLeave(Step step, JobState job, Optional<Departure> nodeLeaves) {
        if (nodeLeaves.isPresent()) {
            return nodeLeaves;
        }
        if (priority == null) {
            return Optional.of(Departure.because(Reasons.WITHDRAWN, ""));
        }
        if (!unavailable.isEmpty() || !veto.isEmpty()) {
            return Optional.of(Departure.because(Reasons.INELIGIBLE, veto.isEmpty() ? unavailable : veto));
        }
        if (job.getToken() <= step.view.tokens().getFloor()) {
            return Optional.of(Departure.because(Reasons.TOKENS_RAISED, ""));
        }
        if (step.lag.isLeftBehind(step.now) && hasSoundRival(step, job)) {
            return Optional.of(Departure.because(Reasons.SLOW_COMMITS, ReplicaLag.CAUSE));
        }
        return Optional.ofNullable(resignation);
    }

    private static boolean hasSoundRival(Step step, JobState job) {
        return job.getCandidatesList().stream()
                .map(Candidate::getNode)
                .anyMatch(id -> !id.equals(step.self.id()) && step.view.mayLead(id, job) && !step.isReluctant(id));
    }

    /** Work that fails or quits at once would otherwise spin leadership round as fast as the log allows. */
    private void restAfter(Step step, long turnNanos) {
        long leaseNanos = step.timing.leaseNanos();
        if (turnNanos > LEASES_TO_FORGIVE * leaseNanos) {
            failures = 0;
        }
        if (resignation != null && resignation.reason().equals(Reasons.WORK_FAILED)) {
            restReason = Limits.clip("resting after its work failed: " + resignation.detail());
            restUntilNanos = step.now + ((leaseNanos / 2) << Math.min(failures++, MAX_DOUBLINGS));
        } else if (resignation != null && turnNanos < leaseNanos) {
            restReason = "resting after it resigned";
            restUntilNanos = step.now + leaseNanos / 2;
        }
    }

    private String whyUnavailable(Step step) {
        if (!restReason.isEmpty()) {
            restReason = step.isPast(restUntilNanos) ? "" : restReason;
            step.wakeAt(restUntilNanos);
        }
        boolean stillRuns = lingering != null || (turn != null && turn.hasEnded() && turn.workMayRun());
        if (!stillRuns || endedNanos == null) {
            return veto.isEmpty() ? restReason : veto;
        }
        // Work as a rule stops at once, and that is not worth an entry.
        long outstaysNanos = endedNanos + step.timing.retryNanos();
        step.wakeAt(outstaysNanos);
        return step.isPast(outstaysNanos) ? OUTSTAYS : restReason;
    }
}
