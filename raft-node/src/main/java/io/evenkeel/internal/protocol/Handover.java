package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of a hand-over, up to the drain. The application is left alone until the target has shown that it
 * is alive and caught up, by becoming Raft leader and committing a renewal.
 */
final class Handover {
    private final Renewals renewals;
    private final RetryTimer intend = new RetryTimer();
    private final RetryTimer abort = new RetryTimer();
    private @Nullable Departure wish;
    private long wishNanos;
    private long following;
    private long followingNanos;
    private @Nullable String failure;

    Handover(Renewals renewals) {
        this.renewals = renewals;
    }

    /** The holder wants to leave, with or without a successor. The first reason stands. */
    void leave(Departure why, long now) {
        if (wish == null) {
            wish = why;
            wishNanos = now;
        }
    }

    /** Returns the departure once it is time to drain. */
    Optional<Departure> step(Step step) {
        Intent intent = step.view.intent();
        if (intent != null) {
            return follow(step, intent);
        }
        if (wish == null) {
            return Optional.empty();
        }
        if (step.lacksMajority() || step.reached(wishNanos + step.timing.leaseNanos() / 2)) {
            return Optional.of(wish);
        }
        if (intend.allows(step, step.timing.retryNanos() * 2)) {
            step.propose(Command.newBuilder()
                    .setIntend(Intend.newBuilder()
                            .setToken(step.grant.getToken())
                            .setNumber(step.view.handovers() + 1)
                            .setTarget(step.bestOther().orElse(""))
                            .setReason(wish.reason())
                            .setDetail(wish.detail())));
        }
        return Optional.empty();
    }

    private Optional<Departure> follow(Step step, Intent intent) {
        if (following != intent.getNumber()) {
            following = intent.getNumber();
            followingNanos = step.now;
            failure = null;
            renewals.proveAgain();
        }
        String target = intent.getTarget();
        if (failure == null) {
            if (target.isEmpty() || renewals.wentThrough(step, target)) {
                return Optional.of(new Departure(intent.getReason(), wish == null ? "" : wish.detail(), target));
            }
            failure = failureOf(step, target);
            if (failure == null) {
                return Optional.empty();
            }
            abort.hurry();
        }
        if (abort.allows(step, step.timing.renewNanos())) {
            step.propose(Command.newBuilder()
                    .setAbort(Abort.newBuilder().setNumber(following).setDetail(failure)));
        }
        return Optional.ofNullable(wish);
    }

    private @Nullable String failureOf(Step step, String target) {
        if (!step.view.ranking().contains(target)) {
            return target + " may no longer lead";
        }
        if (!step.seemsLive(target) && step.reached(followingNanos + step.timing.leaseNanos() / 2)) {
            return target + " does not answer, or lags behind the log";
        }
        if (step.reached(followingNanos + step.timing.handoverNanos(step.replica.graceNanos()))) {
            return target + " did not take over Raft leadership in time";
        }
        return null;
    }
}
