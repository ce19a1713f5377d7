package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.proto.internal.Outcome.Code.INVALID;
import static io.evenkeel.proto.internal.Outcome.Code.UNKNOWN_MEMBER;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Grant;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Nominate;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Renew;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrantTest {
    private final Log log = Log.led(3);

    @Test
    void firstTokenIsTheFloorAndEachLaterOneIsTheNext() {
        assertThat(log.grant().getToken()).isEqualTo(Log.FIRST_TOKEN);
        log.failOver("n2");
        assertThat(log.grant().getToken()).isEqualTo(Log.FIRST_TOKEN + 1);
    }

    @Test
    void onlyOneOfTwoClaimsOnTheSameStampWins() {
        Grant.Builder first = log.claim("n2");
        Grant.Builder second = log.claim("n3");
        accepted(log.apply(first));
        assertThat(log.apply(second).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(first).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void renewalDefeatsAClaimMadeBeforeIt() {
        Grant.Builder claim = log.claim("n2");
        accepted(log.apply(log.renewal()));
        assertThat(log.apply(claim).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void graceIsThatOfTheLastRenewalAndWithinLimits() {
        accepted(log.apply(log.renewal().setGraceMillis(6_000)));
        assertThat(log.apply(log.renewal().setGraceMillis(-1)).getCode()).isEqualTo(INVALID);
        assertThat(log.apply(log.renewal().setGraceMillis(Long.MAX_VALUE)).getCode())
                .isEqualTo(INVALID);
        assertThat(log.grant().getGraceMillis()).isEqualTo(6_000);
        accepted(log.apply(log.renewal()));
        assertThat(log.grant().getGraceMillis()).isZero();
    }

    @Test
    void renewalThatIsRepeatedOrFromAnotherProcessOrTurnIsRefused() {
        Renew.Builder renewal = log.renewal();
        accepted(log.apply(renewal));
        assertThat(log.apply(renewal).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.renewal().setProcess(8)).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.renewal().setToken(1)).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void releasedGrantCannotBeRenewedOrReleasedAgain() {
        assertThat(log.apply(log.release("shutdown").setProcess(8)).getCode()).isEqualTo(CONFLICT);
        accepted(log.apply(log.release("shutdown").setSuccessor("n3")));
        assertThat(log.grant().getNominee()).isEqualTo("n3");
        assertThat(log.status().hasLeader()).isFalse();
        assertThat(log.apply(log.renewal()).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.release("shutdown")).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void claimWithAReleaseStandsOrFallsWithIt() {
        GrantState before = log.grant();
        assertThat(log.apply(log.claim("n2").setRelease(log.release("").setProcess(8)))
                        .getCode())
                .isEqualTo(CONFLICT);
        assertThat(log.apply(log.claim("n9").setRelease(log.release(""))).getCode())
                .isEqualTo(UNKNOWN_MEMBER);
        assertThat(log.grant()).isEqualTo(before);

        accepted(log.apply(log.claim("n2").setStamp(-1).setRelease(log.release(""))));
        assertThat(log.grant().getHolder()).isEqualTo("n2");
    }

    @Test
    void nominationNeedsAMemberAndTheStampAndEndsWithARenewal() {
        long stamp = log.grant().getStamp();
        assertThat(nominate("n9", stamp).getCode()).isEqualTo(UNKNOWN_MEMBER);
        assertThat(nominate("n2", stamp - 1).getCode()).isEqualTo(CONFLICT);
        accepted(nominate("n2", stamp));
        assertThat(log.grant().getNominee()).isEqualTo("n2");
        accepted(log.apply(log.renewal()));
        assertThat(log.grant().getNominee()).isEmpty();
    }

    @Test
    void replacedHolderKeepsItsGrantButCannotRenewIt() {
        GrantState before = log.grant();
        Peer wiped = Log.peer("n1").toBuilder().setIncarnation("second").build();
        accepted(log.apply(List.of(wiped, Log.peer("n2"), Log.peer("n3"))));
        assertThat(log.apply(log.renewal()).getCode()).isEqualTo(UNKNOWN_MEMBER);
        assertThat(log.grant()).isEqualTo(before);
        assertThat(log.view().member("n1").orElseThrow().profile()).isNull();

        log.failOver("n2");
        accepted(log.apply(log.renewal()));
        assertThat(log.member("n1").getRole()).isEqualTo("follower");
    }

    @Test
    void leaseOrTokenOutOfBoundsIsRefusedRatherThanCut() {
        assertThat(log.apply(log.claim("n2").setLeaseMillis(Long.MAX_VALUE)).getCode())
                .isEqualTo(INVALID);
        assertThat(log.apply(log.claim("n2").setMinToken(Long.MAX_VALUE)).getCode())
                .isEqualTo(INVALID);
    }

    @Test
    void grantIsNeverRefusedForEligibility() {
        log.declare("n2", profile -> profile.setIneligible("stuck"));
        accepted(log.apply(log.claim("n2")));
    }

    @Test
    void renewalLeavesTheRestOfTheViewAsItWas() {
        ClusterView before = log.view();
        accepted(log.apply(log.renewal()));
        assertThat(log.grant().getSerial()).isEqualTo(2);
        assertThat(log.status()).isSameAs(before.status());
    }

    @Test
    void recoveryKeepsSettingsModeAndHistoryAndLeapsTheToken() {
        log.set("policy.name", "score").advise(true);
        accepted(log.apply(log.intent("n2", "operator")));
        log.state.recover(Log.peer("n3"), 5_000);
        assertThat(log.view().members()).hasSize(1);
        assertThat(log.view().intent()).isNull();
        assertThat(log.grant().getReleased()).isTrue();

        log.failOver("n3");
        assertThat(log.grant().getToken()).isEqualTo(5_001);
        assertThat(log.view().history())
                .extracting(record -> record.getReason())
                .containsExactly("founded", "recovered");
        assertThat(log.status().getPolicy()).isEqualTo("score");
        assertThat(log.status().getMode()).isEqualTo("advise");
    }

    @Test
    void aRecoveryLeapsPastTokensThatTheClockHasNotLeftBehind() {
        long last = log.grant().getToken();
        log.state.recover(Log.peer("n3"), last);
        assertThat(log.grant().getToken()).isEqualTo(last + 1_000);
    }

    @Test
    void raisedTokensLeaveTheGrantStandingAndLiftTheNext() {
        long held = log.grant().getToken();
        accepted(raiseTokens(9_000));
        accepted(raiseTokens(8_000));
        assertThat(log.grant().getToken()).isEqualTo(held);

        log.failOver("n3");
        accepted(raiseTokens(9_000));
        assertThat(log.grant().getToken()).isEqualTo(9_001);
        assertThat(log.grant().getTokenFloor()).isZero();
        assertThat(raiseTokens(Long.MAX_VALUE).getCode()).isEqualTo(Outcome.Code.INVALID);
    }

    private Outcome raiseTokens(long floor) {
        return log.apply(
                Command.newBuilder().setRaiseTokens(RaiseTokens.newBuilder().setFloor(floor)));
    }

    private Outcome nominate(String node, long stamp) {
        return log.apply(Command.newBuilder()
                .setNominate(Nominate.newBuilder().setNode(node).setStamp(stamp)));
    }
}
