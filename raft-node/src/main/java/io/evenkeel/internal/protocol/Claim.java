package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Grant;
import io.evenkeel.proto.internal.Release;
import org.jspecify.annotations.Nullable;

/** Asks for the lease: on the holder's offer, as the nominee, or in the end unasked. */
final class Claim {
    private final Serials serials;
    private final LeaseExpiry expiry;
    private final RetryTimer retry = new RetryTimer();
    private @Nullable Release offer;
    private long claimedStamp = -1;
    private long gapSinceNanos;

    Claim(Serials serials, LeaseExpiry expiry) {
        this.serials = serials;
        this.expiry = expiry;
    }

    void offered(Release release) {
        offer = release;
    }

    /** When the cluster lost its leader, as far as this node could tell at its last claim. */
    long gapSinceNanos() {
        return gapSinceNanos;
    }

    void step(Step step, boolean mayLead, long wallMillis) {
        Release offered = offer;
        offer = null;
        if (!mayLead || !step.route.isOpen()) {
            return;
        }
        if (offered != null && offered.getToken() == step.grant.getToken() && step.replica.isHeld()) {
            gapSinceNanos = step.now;
            step.propose(Command.newBuilder().setGrant(grant(step, wallMillis).setRelease(offered)));
            return;
        }
        if (!step.reached(expiry.opensNanos()) || !isCalled(step)) {
            return;
        }
        if (claimedStamp != step.grant.getStamp()) {
            claimedStamp = step.grant.getStamp();
            retry.hurry();
        }
        if (retry.allows(step, step.timing.renewNanos())) {
            gapSinceNanos = expiry.sinceNanos();
            step.propose(Command.newBuilder().setGrant(grant(step, wallMillis)));
        }
    }

    private boolean isCalled(Step step) {
        if (step.grant.getNominee().equals(step.self.id())) {
            return true;
        }
        // The Raft leader has a whole lease to find a nominee; then the nodes try by rank.
        int rank = step.view.ranking().indexOf(step.self.id());
        long waitNanos = step.timing.leaseNanos() + rank * step.timing.retryNanos();
        return rank >= 0 && step.reached(Step.later(expiry.opensNanos(), step.route.sinceNanos()) + waitNanos);
    }

    private Grant.Builder grant(Step step, long wallMillis) {
        boolean first = step.grant.getToken() == 0;
        return Grant.newBuilder()
                .setNode(step.self.id())
                .setProcess(step.self.process())
                .setSerial(serials.next(step))
                .setStamp(step.grant.getStamp())
                .setLeaseMillis(Timing.millisUp(step.timing.leaseNanos()))
                .setMinToken(Math.max(step.self.minToken(), first ? wallMillis : 0));
    }
}
