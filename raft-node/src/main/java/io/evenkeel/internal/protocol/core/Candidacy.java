package io.evenkeel.internal.protocol.core;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether this node may lead anything, and telling the cluster so. */
final class Candidacy {
    private final RetryTimer retry = new RetryTimer();
    private String veto = "";
    private @Nullable Departure closing;
    private @Nullable Profile wanted;
    private @Nullable Profile sent;
    private boolean declared;
    private boolean standsIn;
    private boolean hasParticipant;

    void veto(String why) {
        veto = why.isEmpty() ? why : Limits.clip(why);
    }

    void standIn(boolean value) {
        standsIn = value;
    }

    void setHasParticipant(boolean value) {
        hasParticipant = value;
    }

    /** The first reason stands. */
    void close(Departure why) {
        if (closing == null) {
            closing = why;
        }
    }

    boolean isClosing() {
        return closing != null;
    }

    boolean isDeclared() {
        return declared;
    }

    /** Why the node gives up all its jobs, if it does. */
    Optional<Departure> departure() {
        return Optional.ofNullable(
                closing == null && !veto.isEmpty() ? Departure.because(Reasons.INELIGIBLE, veto) : closing);
    }

    void step(Step step) {
        Profile profile = profile(step);
        ClusterView.Member known = step.member(step.self.peer()).orElse(null);
        declared = known != null && known.peer().equals(step.self.peer()) && profile.equals(known.profile());
        if (known == null || declared) {
            return;
        }
        if (!profile.equals(sent) && step.lag.isStalled(step.now)) {
            retry.reset();
        }
        // An application whose veto flickers must not fill the log.
        if (retry.fireIfDue(step, profile.equals(sent) ? step.timing.extendNanos() : step.timing.retryNanos())) {
            sent = profile;
            step.propose(Command.newBuilder()
                    .setDeclare(Declare.newBuilder()
                            .setPeer(step.self.peer())
                            .setProfile(profile)
                            .setPreviousProcess(known.process())));
        }
    }

    private Profile profile(Step step) {
        String ineligible = veto;
        if (closing != null) {
            ineligible = closing.detail().isEmpty() ? "shutting down" : closing.detail();
        }
        String reluctant = step.lag.isSuspect() ? ReplicaLag.CAUSE : "";
        if (wanted == null
                || wanted.getStandsIn() != standsIn
                || wanted.getHasParticipant() != hasParticipant
                || !wanted.getIneligible().equals(ineligible)
                || !wanted.getReluctant().equals(reluctant)) {
            wanted = step.self.profile().toBuilder()
                    .setIneligible(ineligible)
                    .setReluctant(reluctant)
                    .setStandsIn(standsIn)
                    .setHasParticipant(hasParticipant)
                    .build();
        }
        return wanted;
    }
}
