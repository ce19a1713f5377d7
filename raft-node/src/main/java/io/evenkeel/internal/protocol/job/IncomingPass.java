package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.proto.internal.Pass;
import io.evenkeel.proto.internal.Release;

/**
 * The target's side of a pass of the default job. While its session stands, the log can give the job to no other, so it
 * leads at once and has the log catch up.
 */
final class IncomingPass {
    private final Pass pass;
    private final RetryTimer relay = new RetryTimer();

    IncomingPass(Pass pass) {
        this.pass = pass;
    }

    long token() {
        return pass.getToken();
    }

    long endedNanos() {
        return pass.getEndedNanos();
    }

    boolean isAheadOfLog(Step step, long session) {
        return session == pass.getSession() && step.view.defaultJob().getToken() < pass.getToken();
    }

    JobState asGranted(Step step) {
        Release release = pass.getRelease();
        JobState.Builder job = step.view.defaultJob().toBuilder()
                .setSession(pass.getSession())
                .setHolder(step.self.id())
                .setToken(pass.getToken())
                .setLastMove(Move.newBuilder().setFrom(release.getNode()))
                .clearIntent()
                .clearAnnotations();
        return (release.hasMark() ? job.setMark(release.getMark()) : job).build();
    }

    /** It goes before whatever the new turn has to say, which then shares its entry. */
    void relayRelease(Step step) {
        if (relay.fireIfDue(step, step.timing.extendNanos())) {
            step.propose(Command.newBuilder().setRelease(pass.getRelease()));
        }
    }
}
