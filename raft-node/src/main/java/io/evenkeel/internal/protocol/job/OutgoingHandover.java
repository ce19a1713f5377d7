package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Pass;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.log.Reasons;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of a hand-over. The application is left alone until the target has shown that it is alive and
 * caught up, by renewing its session after it has applied the intent. After the drain the default job is passed straight
 * to that target, so that the gap holds no commit.
 */
final class OutgoingHandover {
    private final RetryTimer intend = new RetryTimer();
    private final RetryTimer abort = new RetryTimer();
    private final LongFunction<Optional<Sighting>> sightings;
    private @Nullable Departure wish;
    private long wishNanos;
    private boolean intended;
    private long following;
    private long followingNanos;
    private @Nullable Long readyNanos;
    private @Nullable Long calmNanos;
    private @Nullable String failure;

    OutgoingHandover(LongFunction<Optional<Sighting>> sightings) {
        this.sightings = sightings;
    }

    /** The holder wants to leave, with or without a successor. The first reason stands. */
    void leave(Departure why, long now) {
        if (wish == null) {
            wish = why;
            wishNanos = now;
        }
    }

    Optional<Departure> wish() {
        return Optional.ofNullable(wish);
    }

    /** Whether the last step found nothing to do. */
    boolean isIdle() {
        return wish == null && !intended;
    }

    /** Returns the departure once it is time to drain. */
    Optional<Departure> step(Step step, JobState job) {
        intended = job.hasIntent();
        if (intended) {
            return follow(step, job, job.getIntent());
        }
        if (wish == null) {
            return Optional.empty();
        }
        // Its own replica will never show the intent, and the others may first have to elect a Raft leader.
        boolean blind =
                wish.reason().equals(Reasons.STORAGE_FAILED) || wish.reason().equals(Reasons.SLOW_COMMITS);
        long patienceNanos = wishNanos + (blind ? step.timing.handoverNanos(0) : step.timing.leaseNanos() / 2);
        if ((blind && step.route.hasCommittedSince(wishNanos)) || step.lacksMajority() || step.isPast(patienceNanos)) {
            return Optional.of(wish);
        }
        step.wakeAt(patienceNanos);
        if (intend.fireIfDue(step, step.timing.extendNanos())) {
            step.propose(Command.newBuilder()
                    .setIntend(Intend.newBuilder()
                            .setJob(job.getName())
                            .setToken(job.getToken())
                            .setAfter(job.getHandover())
                            .setReason(wish.reason())
                            .setDetail(wish.detail())));
        }
        return Optional.empty();
    }

    /**
     * Passes the job if the target is still ready, and says whether it did. It is for a turn that may be released, and
     * that drained for this hand-over, so never aborted it.
     */
    boolean pass(Step step, JobState job, Release.Builder release, long endedNanos) {
        Intent intent = job.getIntent();
        Sighting target = leaseOfTarget(step, intent).orElse(null);
        if (target == null || intent.getToken() <= step.view.tokens().getFloor() || !isReady(step, job, intent)) {
            return false;
        }
        Pass.Builder pass = Pass.newBuilder()
                .setRelease(release.setPassedTo(intent.getTarget()))
                .setSession(intent.getTargetSession())
                .setToken(intent.getToken())
                .setEndedNanos(target.sentNanos() + (endedNanos - target.nanos()));
        step.actions.send(
                step.view.member(intent.getTarget()).orElseThrow().peer(),
                PeerRequest.newBuilder().setPass(pass).build());
        return true;
    }

    private Optional<Departure> follow(Step step, JobState job, Intent intent) {
        if (following != intent.getNumber()) {
            following = intent.getNumber();
            followingNanos = step.now;
            readyNanos = null;
            calmNanos = null;
            failure = null;
            abort.reset();
        }
        String target = intent.getTarget();
        if (failure == null) {
            if (target.isEmpty() || isReady(step, job, intent)) {
                return awaitsTarget(step, intent)
                        ? Optional.empty()
                        : Optional.of(new Departure(intent.getReason(), wish == null ? "" : wish.detail(), target));
            }
            failure = failureOf(step, job, target);
            if (failure == null) {
                return Optional.empty();
            }
        }
        if (abort.fireIfDue(step, step.timing.extendNanos())) {
            step.propose(Command.newBuilder()
                    .setAbort(Abort.newBuilder()
                            .setJob(job.getName())
                            .setNumber(following)
                            .setDetail(failure)));
        }
        return wish();
    }

    /**
     * A pass is of use only once the target's own replica has given it a lease, which it then asks to have extended.
     * That keeps it busy with every witness, so it gets as long again as it took to get ready.
     */
    private boolean awaitsTarget(Step step, Intent intent) {
        readyNanos = Objects.requireNonNullElse(readyNanos, step.now);
        if (calmNanos == null && leaseOfTarget(step, intent).isPresent()) {
            calmNanos = step.now + Math.min(step.now - followingNanos, step.timing.retryNanos());
        }
        long untilNanos = Objects.requireNonNullElse(calmNanos, readyNanos + step.timing.extendNanos());
        step.wakeAt(untilNanos);
        return intent.getToken() != 0 && !step.isPast(untilNanos);
    }

    /** One that has missed an asking may be dead, and would keep the job until its session had expired. */
    private Optional<Sighting> leaseOfTarget(Step step, Intent intent) {
        return sightings
                .apply(intent.getTargetSession())
                .filter(seen -> !step.isPast(seen.untilNanos())
                        && !step.isPast(seen.nanos() + step.timing.extendNanos() * 3 / 2));
    }

    private static boolean isReady(Step step, JobState job, Intent intent) {
        return step.view
                        .session(intent.getTargetSession())
                        .filter(session -> session.getHandoversSeen() >= intent.getNumber())
                        .isPresent()
                && step.seemsLive(intent.getTarget())
                && step.view.mayLead(intent.getTarget(), job);
    }

    private @Nullable String failureOf(Step step, JobState job, String target) {
        long graceNanos =
                Timing.nanos(step.ownSession().map(SessionState::getGraceMillis).orElse(0L));
        long silentNanos = followingNanos + step.timing.leaseNanos() / 2;
        long lateNanos = followingNanos + step.timing.handoverNanos(graceNanos);
        step.wakeAt(silentNanos);
        step.wakeAt(lateNanos);
        if (!step.view.mayLead(target, job)) {
            return target + " may no longer lead";
        }
        // With no majority answering, it is the log that is slow, not the target.
        if (!step.seemsLive(target) && !step.lacksMajority() && step.isPast(silentNanos)) {
            return target + " does not answer, or lags behind the log";
        }
        return step.isPast(lateNanos) ? target + " did not get ready in time" : null;
    }
}
