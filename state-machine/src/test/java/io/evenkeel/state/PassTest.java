package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.SessionState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** n1 hands the default job to n2, which may be leading before the log hears of it. */
class PassTest {
    private static final long RESERVED = Log.FIRST_TOKEN + 1;

    private final Log log = Log.led(3);
    private long target;

    @BeforeEach
    void beginHandover() {
        accepted(log.apply(log.intent("n2", "operator")));
        target = log.intent().getTargetSession();
    }

    @Test
    void tokenIsReservedOnceWhenTheTargetHasSeenTheHandover() {
        renewTarget(0);
        assertThat(log.intent().getToken()).isZero();
        assertThat(log.apply(pass()).getCode()).isEqualTo(CONFLICT);
        renewTarget(1);
        renewTarget(1);
        assertThat(log.intent().getToken()).isEqualTo(RESERVED);
        assertThat(log.apply(pass().setPassedTo("n3")).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void passedJobGoesToTheTargetWithItsMarkHoweverUnfitThatHasBecome() {
        renewTarget(1);
        log.declare("n2", profile -> profile.setIneligible("its cache is cold"));
        accepted(log.apply(pass().setMark(5)));
        assertTargetHasTheJob();
        assertThat(log.job().getMark()).isEqualTo(5);
        assertThat(log.lastRecord().getOutcome()).isEqualTo("completed");
    }

    @Test
    void holderThatExpiresMayHavePassedTheJob() {
        renewTarget(1);
        log.failOver("n3");
        assertTargetHasTheJob();
    }

    @Test
    void targetThatWasRemovedHoldsTheJobUntilItsSessionExpires() {
        renewTarget(1);
        log.members("n1", "n3");
        accepted(log.apply(pass()));
        log.place("n3");
        assertTargetHasTheJob();
        log.failOver("n3");
        assertThat(log.status().getLeader()).isEqualTo("n3");
    }

    @Test
    void releaseThatWasNotPassedLeavesTheChoiceFree() {
        renewTarget(1);
        accepted(log.apply(log.release("operator")));
        log.place("n3");
        assertThat(log.job())
                .extracting(JobState::getHolder, JobState::getToken)
                .containsExactly("n3", RESERVED + 1);
    }

    @Test
    void targetThatExpiresAfterThePassMayHaveLed() {
        renewTarget(1);
        accepted(log.apply(Command.newBuilder()
                .setExpire(Expire.newBuilder()
                        .setSession(target)
                        .setStamp(targetSession().getStamp()))));
        accepted(log.apply(pass()));
        log.place("n2");
        assertThat(log.job().getToken()).isEqualTo(RESERVED + 1);
        assertThat(log.job().getLastMove().getLapsedTurnMillis()).isPositive();
    }

    private void renewTarget(long handoversSeen) {
        accepted(log.apply(log.renewal()
                .setNode("n2")
                .setSession(target)
                .setSerial(targetSession().getSerial() + 1)
                .setHandoversSeen(handoversSeen)));
    }

    private SessionState targetSession() {
        return log.view().session(target).orElseThrow();
    }

    private Release.Builder pass() {
        return log.release("operator").setPassedTo("n2");
    }

    private void assertTargetHasTheJob() {
        assertThat(log.job())
                .extracting(JobState::getHolder, JobState::getSession, JobState::getToken)
                .containsExactly("n2", target, RESERVED);
    }
}
