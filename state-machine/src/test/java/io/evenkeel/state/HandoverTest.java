package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.proto.internal.Outcome.Code.UNKNOWN_MEMBER;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MoveCount;
import io.evenkeel.state.log.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverTest {
    private final Log log = Log.led(3);

    @Test
    void verdictBeginsAHandoverWhoseRecordKeepsTheFiguresOfThatMoment() {
        log.cyclesToMove(95, 30, 10);
        assertThat(log.status().getReason()).isEqualTo("handing_over");
        assertThat(log.status().getRecommended()).isEqualTo("n3");
        log.cycles(3, 0, 30, 10);
        log.set("policy.steady.price", "500");
        log.handOver();

        HistoryRecord record = log.lastRecord();
        assertThat(record)
                .extracting(
                        HistoryRecord::getFrom,
                        HistoryRecord::getTo,
                        HistoryRecord::getReason,
                        HistoryRecord::getOutcome,
                        HistoryRecord::getHandover,
                        HistoryRecord::getToken)
                .containsExactly("n1", "n3", "load", "completed", 1L, Log.FIRST_TOKEN + 1);
        assertThat(record.getExplanation()).startsWith("n1 is at 95 and n3 would be at 10");
        assertThat(record.getMembers(0).getAverage()).isEqualTo(95);
        assertThat(record.getMembers(2).getFiguresMap()).containsEntry("account", 120.0);
        assertThat(record.getSettingsMap()).containsEntry("policy.steady.price", "120");
    }

    @Test
    void recordNamesWhoReallyWonWhenTheOldLeaseRanOut() {
        accepted(log.apply(log.intent("n2", "operator")));
        log.failOver("n3");
        assertThat(log.lastRecord())
                .extracting(HistoryRecord::getTo, HistoryRecord::getReason, HistoryRecord::getOutcome)
                .containsExactly("n3", "operator", "expired");
        log.cycles(1, 10, 10, 10);
        assertThat(log.status().getReason()).isNotEqualTo("operator_hold");
    }

    @Test
    void withNoIntentTheReasonIsTheReleasesOrFailover() {
        accepted(log.apply(log.release("shutdown")));
        log.failOver("n2");
        log.failOver("n3");
        assertThat(log.view().history())
                .extracting(HistoryRecord::getReason)
                .containsExactly("founded", "shutdown", "failover");
    }

    @Test
    void firstNoteThatKnowsTheGapFillsItIn() {
        log.failOver("n2");
        accepted(log.apply(log.annotation().setGap(Gap.newBuilder().setMicros(2_500))));
        accepted(log.apply(log.annotation().setGap(Gap.newBuilder().setMicros(9_000))));
        assertThat(log.lastRecord().getGapMillis()).isEqualTo(2.5);
    }

    @Test
    void abortedTargetIsPassedOverAndTheNextBestTried() {
        log.cyclesToMove(95, 30, 10);
        log.abort();
        assertThat(log.lastRecord().getOutcome()).isEqualTo("aborted");
        assertThat(log.lastRecord().getExplanation()).endsWith("the hand-over failed: no answer.");
        assertThat(log.member("n3").getWhy()).startsWith("backed off for 30 s");
        assertThat(log.cyclesToMove(95, 30, 10)).isEqualTo(1);
        assertThat(log.handOver()).isEqualTo("n2");
    }

    @Test
    void lateCopyOfAnIntentDoesNotBeginAnother() {
        Intend.Builder intent = log.intent("n2", "operator");
        accepted(log.apply(intent));
        assertThat(log.apply(log.intent("n3", "operator")).getMessage()).contains("already under way");
        log.abort();
        assertThat(log.apply(intent).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void unfitTargetIsRefusedInWordsForAnOperator() {
        log.declare("n2", profile -> profile.setNeverLead(true));
        log.declare("n3", profile -> profile.setIneligible("its cache is cold"));
        assertThat(log.apply(log.intent("n9", "operator")).getCode()).isEqualTo(UNKNOWN_MEMBER);
        assertThat(log.apply(log.intent("n1", "operator")).getMessage()).isEqualTo("n1 already leads");
        assertThat(log.apply(log.intent("n2", "operator")).getMessage()).isEqualTo("n2 is set to never-lead");
        assertThat(log.apply(log.intent("n3", "operator")).getMessage()).endsWith("its cache is cold");
    }

    @Test
    void releasedGrantBeginsNoHandover() {
        accepted(log.apply(log.release("shutdown")));
        log.cycles(30, 95, 30, 10);
        assertThat(log.intent()).isNull();
        assertThat(log.status().getReason()).isEqualTo("no_leader");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void operatorsChoiceStandsUntilTheHoldEnds(String policy) {
        log.set("policy.name", policy).cycles(10, 10, 90, 10);
        accepted(log.apply(log.intent("n2", "operator")));
        log.handOver();
        log.cycles(100, 10, 90, 10);
        assertThat(log.status().getReason()).isEqualTo("operator_hold");
        assertThat(log.cyclesToMove(10, 90, 10)).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void adviceIsRecordedOnceAndActedOnOnlyInAutoMode(String policy) {
        log.set("policy.name", policy).advise(true);
        log.cycles(200, 95, 30, 10);
        assertThat(log.intent()).isNull();
        assertThat(log.status().getReason()).isEqualTo("advised");
        assertThat(log.status().getRecommended()).isEqualTo("n3");
        assertThat(log.view().history()).extracting(HistoryRecord::getOutcome).containsExactly("completed", "advised");

        log.advise(false);
        assertThat(log.cyclesToMove(95, 30, 10)).isEqualTo(1);
    }

    @Test
    void adviceThatHasLapsedIsRecordedAgainWhenItReturns() {
        log.advise(true);
        log.cycles(20, 95, 30, 10);
        log.cycles(20, 10, 30, 10);
        assertThat(log.status().getRecommended()).isEqualTo("n1");
        log.cycles(20, 95, 30, 10);
        assertThat(log.view().history())
                .filteredOn(record -> record.getOutcome().equals("advised"))
                .hasSize(2);
    }

    @Test
    void historyKeepsTheNewestRecordsAndCountsThemAll() {
        for (int i = 0; i < 150; i++) {
            log.failOver("n" + (1 + i % 3));
        }
        assertThat(log.view().history()).hasSize(Limits.MAX_HISTORY);
        assertThat(log.lastRecord().getNumber()).isEqualTo(151);
        assertThat(log.status().getMovesList()).extracting(MoveCount::getCount).containsExactly(150L, 1L);
    }
}
