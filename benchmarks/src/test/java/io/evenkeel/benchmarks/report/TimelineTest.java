package io.evenkeel.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimelineTest {
    @Test
    void recoveryCountsFromTheLastBadSecond() {
        assertThat(of(50, 1, 50, 1, 1).recovery(2, 5)).isEqualTo(3);
    }

    @Test
    void aJobThatEndsSlowHasNotRecovered() {
        assertThat(of(50, 1, 50).recovery(2, 3)).isInfinite();
    }

    @Test
    void aJobThatStopsRunningHasNotRecovered() {
        assertThat(of(50, 1).recovery(2, 3)).isInfinite();
    }

    private static Timeline of(double... millisInEachSecond) {
        Timeline timeline = new Timeline();
        for (int second = 0; second < millisInEachSecond.length; second++) {
            timeline.add(second + 0.5, millisInEachSecond[second]);
        }
        return timeline;
    }
}
