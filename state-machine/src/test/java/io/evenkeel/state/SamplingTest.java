package io.evenkeel.state;

import static io.evenkeel.state.Log.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplingTest {
    private final Log log = Log.led(3);

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, -1, 100.5, Double.POSITIVE_INFINITY})
    void impossibleLoadIsAMissingSampleAndStatusSaysSo(double load) {
        log.cycles(3, 10, 40, 10);
        log.cycle(Log.sample("n2", load));
        assertThat(log.member("n2").hasSample()).isFalse();
        assertThat(log.member("n2").getSampleProblem()).contains("0 to 100");
        assertThat(log.member("n2").getAverage()).isEqualTo(40);
    }

    @Test
    void nodesOwnAccountOfAMissingSampleIsShownOnOneLine() {
        log.cycle(Sample.newBuilder()
                .setNode("n2")
                .setProblem("no such\nfile" + "!".repeat(500))
                .build());
        assertThat(log.member("n2").getSampleProblem())
                .startsWith("no such file")
                .hasSize(Limits.MAX_TEXT_LENGTH);
    }

    @Test
    void nodeIsDemotedAfterMissingMoreThanHalfAWindowAndWarmsUpAgain() {
        log.cycles(10, 10, 10, 10);
        log.cycles(5, 10, MISSING, 10);
        assertThat(log.member("n2").getRole()).isEqualTo("follower");
        log.cycles(1, 10, MISSING, 10);
        assertThat(log.member("n2").getRole()).isEqualTo("demoted");
        assertThat(log.member("n2").hasAverage()).isFalse();
        log.cycles(4, 10, 10, 10);
        assertThat(log.member("n2").getRole()).isEqualTo("demoted");
        log.cycles(1, 10, 10, 10);
        assertThat(log.member("n2").getRole()).isEqualTo("follower");
    }

    @Test
    void underOnChangeALoadStandsUntilTheGuardPeriodHasPassed() {
        log.set("policy.trigger", "on-change").cycles(1, 10, 40, 10);
        log.cycles(11);
        assertThat(log.member("n2").getSample()).isEqualTo(40);
        log.cycles(1);
        assertThat(log.member("n2").hasSample()).isFalse();
    }

    @Test
    void underOnChangeOneReportOfAnOverloadIsEnough() {
        log.set("policy.trigger", "on-change").cycles(6, 10, 40, 10);
        log.cycles(1, 100);
        assertThat(log.cyclesToMove()).isEqualTo(3);
    }

    @Test
    void underOnChangeAReportedProblemEndsTheStandingLoad() {
        log.set("policy.trigger", "on-change").cycles(1, 10, 40, 10);
        log.cycle(Sample.newBuilder().setNode("n2").setProblem("unreadable").build());
        log.cycles(2);
        assertThat(log.member("n2").getSampleProblem()).isEqualTo("unreadable");
    }

    @Test
    void leaderWithNoLoadFigureStays() {
        assertThat(log.cyclesToMove(MISSING, 0, 0)).isEqualTo(-1);
        assertThat(log.status().getReason()).isEqualTo("leader_load_unknown");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void measuredCostOfLeadingIsShownUnderAnyPolicy(String policy) {
        log.set("policy.name", policy)
                .cycle(Log.sample("n1", 40).toBuilder().setLeaderCost(15).build());
        assertThat(log.status().getFiguresMap()).containsEntry("leader_cost", 15.0);
    }
}
