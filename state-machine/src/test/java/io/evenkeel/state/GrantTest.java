package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.proto.internal.Outcome.Code.INVALID;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GrantTest {
    private final Log log = Log.led(3);

    @Test
    void firstTokenIsTheWallClockAndEachLaterOneIsTheNext() {
        assertThat(log.job().getToken()).isEqualTo(Log.FIRST_TOKEN);
        log.failOver("n2");
        assertThat(log.job().getToken()).isEqualTo(Log.FIRST_TOKEN + 1);
    }

    @Test
    void membersFloorLiftsTheNextToken() {
        log.declare("n3", profile -> profile.setMinToken(5_000));
        log.failOver("n2");
        assertThat(log.job().getToken()).isEqualTo(5_000);
    }

    @Test
    void releaseNeedsTheTokenAndTheProcessAndWorksOnce() {
        assertThat(log.apply(log.release("shutdown").setProcess(8)).getCode()).isEqualTo(CONFLICT);
        assertThat(log.apply(log.release("shutdown").setNode("n2")).getCode()).isEqualTo(CONFLICT);
        Release.Builder release = log.release("shutdown");
        accepted(log.apply(release));
        assertThat(log.status().hasLeader()).isFalse();
        assertThat(log.apply(release).getCode()).isEqualTo(CONFLICT);

        log.place("n1");
        assertThat(log.apply(release).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void neitherRemovalNorWithdrawalNorANewProcessEndsAGrant() {
        JobState before = log.job();
        log.declare("n1", profile -> profile.setProcess(8).setIneligible("stuck"));
        accepted(log.apply(Command.newBuilder().setOffer(log.offer("n1").addWithdrawn(Jobs.DEFAULT))));
        log.members("n2", "n3");
        log.place("n2");

        assertThat(log.job().getSession()).isEqualTo(before.getSession());
        assertThat(log.job().getToken()).isEqualTo(before.getToken());
    }

    @Test
    void jobsGrantedInOneEntryShareATokenAndARecordAndSpreadOut() {
        log.offer("n2", "a", "b", "c", "d");
        log.offer("n3", "a", "b", "c", "d");
        log.place("n2", "n3");

        assertThat(log.view().jobs().headMap("default").values())
                .allMatch(job -> job.getToken() == Log.FIRST_TOKEN + 1)
                .extracting(JobState::getHolder)
                .containsExactly("n2", "n3", "n2", "n3");
        assertThat(log.lastRecord().getJobsList()).containsExactly("a", "b", "c", "d");
        assertThat(log.view().history()).hasSize(2);
    }

    @Test
    void jobStaysWhileItIsHeldAndLeavesOnceNobodyOffersIt() {
        log.offer("n2", "a");
        log.place("n2");
        accepted(log.apply(Command.newBuilder().setOffer(log.offer("n2").addWithdrawn("a"))));
        assertThat(log.view().jobs()).containsKey("a");

        accepted(log.apply(log.release("withdrawn").setJob("a").setNode("n2").setToken(Log.FIRST_TOKEN + 1)));
        assertThat(log.view().jobs()).containsOnlyKeys(Jobs.DEFAULT);
    }

    @Test
    void jobThatIsOfferedAgainHasItsMarkAndItsLastEndingAlsoAfterASnapshot() throws SnapshotException {
        log.offer("n2", "a");
        log.place("n2");
        accepted(log.apply(Command.newBuilder().setOffer(log.offer("n2").addWithdrawn("a"))));
        accepted(log.apply(log.release("failover")
                .setJob("a")
                .setNode("n2")
                .setToken(Log.FIRST_TOKEN + 1)
                .setMark(42)));
        ClusterState restored = ClusterState.restore(log.state.snapshot());
        assertThat(restored.jobs()).containsOnlyKeys(Jobs.DEFAULT);
        assertThat(restored.snapshot()).isEqualTo(log.state.snapshot());

        Entry offer = Entry.newBuilder()
                .addCommands(Command.newBuilder()
                        .setOffer(
                                log.offer("n3").addOffered(JobOffer.newBuilder().setJob("a"))))
                .build();
        restored.apply(log.view().index() + 1, offer);

        assertThat(restored.jobs().get("a").getMark()).isEqualTo(42);
        assertThat(restored.jobs().get("a").getEndReason()).isEqualTo("failover");
    }

    @Test
    void lateOfferDoesNotUndoANewerOne() {
        Command.Builder offer = Command.newBuilder()
                .setOffer(log.offer("n2").addOffered(JobOffer.newBuilder().setJob("a")));
        accepted(log.apply(offer));
        accepted(log.apply(Command.newBuilder().setOffer(log.offer("n2").addWithdrawn("a"))));
        assertThat(log.apply(offer).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void jobsPastTheLimitAreRefusedInWords() {
        log.offer(
                "n2",
                IntStream.range(0, Limits.MAX_NAMED_JOBS)
                        .mapToObj(i -> "job" + i)
                        .toArray(String[]::new));
        Outcome outcome = log.apply(Command.newBuilder()
                .setOffer(log.offer("n3").addOffered(JobOffer.newBuilder().setJob("more"))));
        assertThat(outcome.getMessage()).isEqualTo("a cluster has at most 10000 named jobs");
    }

    @Test
    void lateNoteDoesNotTurnAMarkBack() {
        Annotate.Builder first = log.annotation().setMark(1);
        accepted(log.apply(first));
        accepted(log.apply(log.annotation().setMark(2)));
        assertThat(log.apply(first).getCode()).isEqualTo(CONFLICT);
        assertThat(log.job().getMark()).isEqualTo(2);
    }

    @Test
    void recoveryKeepsSettingsModeAndHistoryAndLeapsTheToken() {
        log.set("policy.name", "score").advise(true);
        accepted(log.apply(log.intent("n2", "operator")));

        log.state.recover(Log.peer("n3"), 5_000);

        assertThat(log.view().members()).hasSize(1);
        assertThat(log.view().sessions()).isEmpty();
        assertThat(log.intent()).isNull();
        log.place("n3");
        assertThat(log.job().getToken()).isEqualTo(5_001);
        assertThat(log.view().history()).extracting(HistoryRecord::getReason).containsExactly("founded", "recovered");
        assertThat(log.status().getPolicy()).isEqualTo("score");
        assertThat(log.status().getMode()).isEqualTo("advise");
    }

    @Test
    void aRecoveryLeapsPastTokensThatTheClockHasNotLeftBehind() {
        long last = log.job().getToken();
        log.state.recover(Log.peer("n3"), last);
        assertThat(log.view().tokens().getLast()).isEqualTo(last + 1_000);
    }

    @Test
    void raisedTokensLeaveTheGrantStandingAndLiftTheNext() {
        accepted(raiseTokens(9_000));
        accepted(raiseTokens(8_000));
        assertThat(log.job().getToken()).isEqualTo(Log.FIRST_TOKEN);

        log.failOver("n3");
        assertThat(log.job().getToken()).isEqualTo(9_001);
        assertThat(raiseTokens(Long.MAX_VALUE).getCode()).isEqualTo(INVALID);
    }

    private Outcome raiseTokens(long floor) {
        return log.apply(
                Command.newBuilder().setRaiseTokens(RaiseTokens.newBuilder().setFloor(floor)));
    }
}
