package io.evenkeel.cli.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With a lease of 800, the watchdog asks every 100 and kills 80 early. */
class KillDeadlineTest {
    private final KillDeadline deadline = new KillDeadline(800, 0);

    @BeforeEach
    void askAtOnce() {
        assertThat(deadline.takeTurnToAsk(0)).isTrue();
    }

    @Test
    void thereIsNoTimeBeforeTheFirstAnswerAndNoSecondQuestion() {
        assertThat(deadline.holds(1)).isFalse();
        assertThat(deadline.takeTurnToAsk(5_000)).isFalse();
    }

    @Test
    void answerCountsFromBeforeTheQuestionHoweverLateItComes() {
        deadline.answered(780, 600);

        assertThat(deadline.holds(699)).isTrue();
        assertThat(deadline.hasPassed(700)).isTrue();
    }

    @Test
    void slowAnswerTakesNoTimeAway() {
        deadline.answered(780, 1);
        assertThat(deadline.takeTurnToAsk(100)).isTrue();
        deadline.answered(380, 400);

        assertThat(deadline.holds(699)).isTrue();
    }

    @Test
    void promptAnswerExtendsTheDeadlineButNotOnceItHasPassed() {
        deadline.answered(780, 1);
        assertThat(deadline.takeTurnToAsk(300)).isTrue();
        deadline.answered(780, 301);
        assertThat(deadline.holds(999)).isTrue();

        assertThat(deadline.takeTurnToAsk(900)).isTrue();
        deadline.answered(780, 1_000);
        assertThat(deadline.hasPassed(1_001)).isTrue();
    }

    @Test
    void answerThatNobodyAskedForGivesNoTime() {
        deadline.answered(300, 1);
        deadline.answered(780, 2);

        assertThat(deadline.hasPassed(220)).isTrue();
    }

    @Test
    void renewalThatComesJustBeforeTheDeadlineIsHeardOfInTime() {
        deadline.answered(780, 1);
        assertThat(deadline.takeTurnToAsk(650)).isTrue();
        deadline.answered(130, 651);
        assertThat(deadline.takeTurnToAsk(660)).isTrue();
        deadline.answered(700, 661);

        assertThat(deadline.holds(1_000)).isTrue();
    }

    @Test
    void watchdogWakesForTheNextQuestionOrElseForTheDeadline() {
        deadline.answered(780, 10);
        assertThat(deadline.quietNanos(10)).isEqualTo(90);
        assertThat(deadline.takeTurnToAsk(100)).isTrue();
        assertThat(deadline.quietNanos(100)).isEqualTo(600);
    }
}
