package io.evenkeel.state;

import static io.evenkeel.state.Log.MISSING;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest {
    @Test
    void withNoLoadsPriorityAndThenIdDecide() {
        Log log = Log.of(3);
        log.declare("n3", profile -> profile.setPriority(0.9));
        assertThat(log.view().ranking()).containsExactly("n3", "n1", "n2");
        log.cycles(20);
        assertThat(log.view().ranking()).containsExactly("n3", "n1", "n2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void firstCycleAlreadyOrdersByLoad(String policy) {
        Log log = Log.led(3, policy);
        log.cycles(1, 60, 40, 20);
        assertThat(log.view().ranking()).containsExactly("n3", "n2", "n1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void priorityBreaksATie(String policy) {
        Log log = Log.led(3, policy);
        log.declare("n3", profile -> profile.setPriority(1));
        log.cycles(10, 20, 20, 20);
        assertThat(log.view().ranking()).startsWith("n3");
    }

    @Test
    void onlyNeverLeadIneligibleAndUndeclaredNodesAreLeftOut() {
        Log log = Log.of(3);
        log.members("n1", "n2", "n3", "n4");
        log.declare("n2", profile -> profile.setNeverLead(true));
        log.declare("n3", profile -> profile.setIneligible("stuck"));
        assertThat(log.view().ranking()).containsExactly("n1");

        log.declare("n1", profile -> profile.setIneligible("stuck"));
        assertThat(log.status().getReason()).isEqualTo("no_eligible_node");
        assertThat(log.status().hasRecommended()).isFalse();
    }

    @Test
    void coldBackedOffReluctantAndSilentNodesFollowEvenAHotOne() {
        Log log = Log.led(5);
        log.declare("n2", profile -> profile.setReluctant("slow disk"));
        log.cycles(10, 0, 0, 0, MISSING, 90);
        log.cycles(3, 0, 0, MISSING, 0, 90);
        log.failOver("n5");
        assertThat(log.view().ranking()).containsExactly("n5", "n4", "n1", "n2", "n3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"resigned", "work_failed", "slow_commits", "failover"})
    void holderThatFailedRanksLastFromItsRelease(String reason) {
        Log log = Log.led(3);
        log.cycles(10, 0, 20, 30);
        accepted(log.apply(log.release(reason)));
        assertThat(log.view().ranking()).containsExactly("n2", "n3", "n1");
    }

    @Test
    void holderThatShutDownIsNotBackedOff() {
        Log log = Log.led(3);
        log.cycles(10, 0, 20, 30);
        accepted(log.apply(log.release("shutdown")));
        log.place("n2");
        assertThat(log.view().ranking()).startsWith("n1");
    }

    @Test
    void backOffDoublesOnRepeatsAndFades() {
        Log log = Log.led(3);
        assertThat(failTransferToN2(log)).contains("30 s");
        assertThat(failTransferToN2(log)).contains("60 s");
        assertThat(failTransferToN2(log)).contains("120 s");
        log.cycles(1_200, 10, 10, 10);
        assertThat(log.member("n2").getRole()).isEqualTo("follower");
        assertThat(failTransferToN2(log)).contains("30 s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steady", "threshold", "score"})
    void eachRelapseRestartsTheWarmUp(String policy) {
        Log log = Log.led(2, policy);
        log.cycles(10, 10, 10);
        for (int relapse = 0; relapse < 10; relapse++) {
            log.declare("n2", profile -> profile.setIneligible("sick"));
            log.declare("n2", profile -> profile);
            log.cycles(4, 95, 10);
            assertThat(log.intent()).isNull();
            assertThat(log.member("n2").getWhy()).isEqualTo("warming up again: 4 of 5 samples");
        }
        assertThat(log.cyclesToMove(95, 10)).isBetween(1, 4);
    }

    private static String failTransferToN2(Log log) {
        accepted(log.apply(log.intent("n2", "operator")));
        log.abort();
        return log.member("n2").getWhy();
    }
}
