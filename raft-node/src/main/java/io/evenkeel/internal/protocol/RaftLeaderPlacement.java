package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Intent;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Raft leader passes that role to where it belongs: a hand-over's target, else the holder if that is well. */
final class RaftLeaderPlacement {
    private static final int TRIES_PER_HANDOVER = 2;
    private static final int TRIES_ON_SUSPICION = 2;
    private static final int MAX_DOUBLINGS = 5;
    private static final int LEASES_TO_SETTLE = 4;

    private long handover;
    private int handoverTries;
    private long token;
    private int holderTries;
    private int awayTries;
    private boolean tried;
    private long triedNanos;

    /**
     * @param mustLeave whether this node is closing or has just committed slowly, and so should not stay Raft leader
     * @param suspect whether it needs grace or committed slowly a while ago, which is worth only a few tries
     */
    void step(Step step, boolean mustLeave, boolean suspect) {
        boolean unfit = mustLeave || (suspect && awayTries < TRIES_ON_SUSPICION);
        if (token != step.grant.getToken() || holderHasSettled(step)) {
            token = step.grant.getToken();
            holderTries = 0;
        }
        if (!mustLeave && !suspect) {
            awayTries = 0;
        }
        if (!step.raft.leading() || (tried && !step.reached(triedNanos + step.timing.transferNanos()))) {
            return;
        }
        Intent intent = step.view.intent();
        if (intent != null && !intent.getTarget().isEmpty() && step.replica.isHeld() && !unfit) {
            toTarget(step, intent);
        } else if (unfit) {
            away(step, intent);
        } else if (intent == null) {
            toHolder(step);
        }
    }

    /** A holder that takes Raft leadership and soon loses it again is backed off like one that never took it. */
    private static boolean holderHasSettled(Step step) {
        return step.route.leadsTo(step.grant.getHolder())
                && step.now - step.route.sinceNanos() > LEASES_TO_SETTLE * step.timing.leaseNanos();
    }

    private void toTarget(Step step, Intent intent) {
        if (handover != intent.getNumber()) {
            handover = intent.getNumber();
            handoverTries = 0;
        }
        if (handoverTries < TRIES_PER_HANDOVER && canAffordTransfer(step, intent.getTarget())) {
            handoverTries++;
            transfer(step, intent.getTarget());
        }
    }

    private void toHolder(Step step) {
        String holder = step.grant.getHolder();
        boolean rested = holderTries == 0
                || step.reached(triedNanos + (step.timing.leaseNanos() << Math.min(holderTries, MAX_DOUBLINGS)));
        // While failover-timeout is being changed, the holder's heartbeats may be too rare for this node's liking.
        boolean beatsInTime = step.timing.toleratesHeartbeatsOf(step.replica.leaseNanos());
        // The way through this node may be what makes the holder slow, so it gets the role back now and then.
        boolean struggles = step.replica.graceNanos() > 0
                && !step.reached(step.route.sinceNanos() + (step.timing.leaseNanos() << MAX_DOUBLINGS));
        if (rested
                && beatsInTime
                && !struggles
                && step.view.ranking().contains(holder)
                && !step.isReluctant(holder)
                && canAffordTransfer(step, holder)) {
            holderTries++;
            transfer(step, holder);
        }
    }

    private void away(Step step, @Nullable Intent intent) {
        // Every try blocks renewals, so leave room for one between two tries, and more if the role keeps coming back.
        long restNanos = (step.timing.leaseNanos() / 2) << Math.min(Math.max(0, awayTries - 1), MAX_DOUBLINGS);
        if (tried && !step.reached(triedNanos + restNanos)) {
            return;
        }
        Stream.of(
                        Stream.of(intent == null ? step.grant.getHolder() : intent.getTarget()),
                        step.view.ranking().stream(),
                        step.raft.live().stream().sorted())
                .flatMap(Function.identity())
                .filter(id -> step.raft.live().contains(id) && !step.isReluctant(id))
                .findFirst()
                .ifPresent(id -> {
                    awayTries++;
                    transfer(step, id);
                });
    }

    /** A transfer blocks all writes until it ends, so it goes only to a live node and only just after a renewal. */
    private static boolean canAffordTransfer(Step step, String target) {
        return step.raft.live().contains(target)
                && step.replica.isHeld()
                && step.replica.stampIsNews()
                && step.now - step.replica.stampNanos() < step.timing.retryNanos();
    }

    private void transfer(Step step, String target) {
        tried = true;
        triedNanos = step.now;
        step.actions.transferRaftLeadership(target);
    }
}
