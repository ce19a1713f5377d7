package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.Limits;
import io.evenkeel.state.Reasons;
import org.jspecify.annotations.Nullable;

/** Whether this node may lead, and telling the cluster so. */
final class Candidacy {
    static final String SLOW = "its commits took more than half a lease; check its disk";
    private static final String OUTSTAYS = "work from its last turn is still running";
    private static final int MAX_DOUBLINGS = 8;
    private static final int LEASES_TO_FORGIVE = 30;

    private final RetryTimer retry = new RetryTimer();
    private String veto = "";
    private boolean closing;
    private int failures;
    private String restReason = "";
    private long restUntilNanos;
    private @Nullable Profile profile;
    private @Nullable Profile sent;
    private boolean declared;

    void veto(String why) {
        veto = why.isEmpty() ? why : Limits.clip(why);
    }

    String veto() {
        return veto;
    }

    void close() {
        closing = true;
    }

    boolean isClosing() {
        return closing;
    }

    boolean isDeclared() {
        return declared;
    }

    /** Work that fails or quits at once would otherwise spin leadership round as fast as the log allows. */
    void restAfter(Departure departure, long turnNanos, Step step) {
        long leaseNanos = step.timing.leaseNanos();
        if (turnNanos > LEASES_TO_FORGIVE * leaseNanos) {
            failures = 0;
        }
        if (departure.reason().equals(Reasons.WORK_FAILED)) {
            restReason = Limits.clip("resting after its work failed: " + departure.detail());
            restUntilNanos = step.now + ((leaseNanos / 2) << Math.min(failures++, MAX_DOUBLINGS));
        } else if (turnNanos < leaseNanos) {
            restReason = "resting after it resigned";
            restUntilNanos = step.now + leaseNanos / 2;
        }
    }

    boolean mayLead(Step step) {
        return !step.self.profile().getNeverLead() && ineligible(step).isEmpty();
    }

    void declare(Step step, boolean workOutstaysLease, boolean slow) {
        String ineligible = ineligible(step);
        Profile wanted = profile(step, workOutstaysLease ? OUTSTAYS : ineligible, slow ? SLOW : "");
        ClusterView.Member known = step.member(step.self.peer());
        if (known == null) {
            declared = false;
            return;
        }
        declared = known.peer().equals(step.self.peer()) && wanted.equals(known.profile());
        if (!declared
                && retry.allows(step, wanted.equals(sent) ? step.timing.renewNanos() : step.timing.retryNanos())) {
            sent = wanted;
            step.propose(Command.newBuilder()
                    .setDeclare(Declare.newBuilder().setPeer(step.self.peer()).setProfile(wanted)));
        }
    }

    private Profile profile(Step step, String ineligible, String reluctant) {
        if (profile == null
                || !profile.getIneligible().equals(ineligible)
                || !profile.getReluctant().equals(reluctant)) {
            profile = step.self.profile().toBuilder()
                    .setIneligible(ineligible)
                    .setReluctant(reluctant)
                    .build();
        }
        return profile;
    }

    private String ineligible(Step step) {
        if (!restReason.isEmpty() && step.reached(restUntilNanos)) {
            restReason = "";
        }
        if (closing) {
            return "shutting down";
        }
        return veto.isEmpty() ? restReason : veto;
    }
}
