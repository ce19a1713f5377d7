package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.proto.internal.Outcome.Code.INVALID;
import static io.evenkeel.proto.internal.Outcome.Code.UNKNOWN_MEMBER;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.job.Jobs;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionTest {
    private final Log log = Log.led(3);

    @Test
    void renewalDefeatsAnExpiryDecidedBeforeIt() {
        Command.Builder expiry = log.expiry();
        accepted(log.apply(log.renewal()));
        assertThat(log.apply(expiry).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void expiryFreesEveryJobOfTheSessionAndEndsItForGood() {
        log.offer("n1", "a");
        log.place("n1");
        Renew.Builder renewal = log.renewal();

        accepted(log.apply(log.expiry()));

        assertThat(log.view().jobs().values()).hasSize(2).noneMatch(Jobs::isHeld);
        log.place("n1");
        assertThat(log.apply(renewal).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void renewalThatIsRepeatedOrFromAnotherProcessIsRefused() {
        Renew.Builder renewal = log.renewal();
        accepted(log.apply(renewal));
        assertThat(log.apply(renewal).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.renewal().setProcess(8)).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.renewal().setNode("n2")).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void witnessesChangeOnlyWithARenewalThatNamesThem() {
        Renew.Builder stale = log.renewal();
        log.declare("n2", profile -> profile.setProcess(8));
        assertThat(log.apply(stale).getCode()).isEqualTo(CONFLICT);
        assertThat(log.session().getWitnesses(1).getProcess()).isEqualTo(Log.PROCESS);

        accepted(log.apply(log.renewal()));
        assertThat(log.session().getWitnesses(1).getProcess()).isEqualTo(8);
    }

    @Test
    void lengthsOutOfBoundsAreRefusedRatherThanCut() {
        accepted(log.apply(log.renewal().setGraceMillis(6_000)));
        for (Renew.Builder renewal : List.of(
                log.renewal().setGraceMillis(-1),
                log.renewal().setGraceMillis(Long.MAX_VALUE),
                log.renewal().setLeaseMillis(0),
                log.renewal().setHorizonMillis(1_999),
                log.renewal().setHorizonMillis(Long.MAX_VALUE))) {
            assertThat(log.apply(renewal).getCode()).isEqualTo(INVALID);
        }
        assertThat(log.status().getGraceMillis()).isEqualTo(6_000);
    }

    @Test
    void replacedHolderKeepsItsSessionButCannotRenewIt() {
        Peer wiped = Log.peer("n1").toBuilder().setIncarnation("second").build();
        accepted(log.apply(List.of(wiped, Log.peer("n2"), Log.peer("n3"))));

        assertThat(log.apply(log.renewal()).getCode()).isEqualTo(UNKNOWN_MEMBER);
        log.failOver("n2");
        accepted(log.apply(log.renewal()));
        assertThat(log.member("n1").getRole()).isEqualTo("follower");
    }

    @Test
    void targetHasASessionForAsLongAsTheHandOverLasts() {
        accepted(log.apply(log.intent("n2", "operator")));
        assertThat(log.view().sessions()).extracting(SessionState::getNode).containsExactly("n1", "n2");
        log.abort();
        assertThat(log.view().sessions()).extracting(SessionState::getNode).containsExactly("n1");
    }
}
