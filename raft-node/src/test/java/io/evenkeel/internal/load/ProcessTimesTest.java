package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.load.ProcessTimes.Times;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProcessTimesTest {
    private final ProcessTimes times = new ProcessTimes();

    @Test
    void aChildIsCountedOnceFromItsBirthToItsEnd() {
        assertThat(times.add(Map.of(10L, new Times(1, 50, 0)))).isZero();
        assertThat(times.add(Map.of(10L, new Times(1, 50, 0), 11L, new Times(10, 1, 0), 12L, new Times(11, 2, 0))))
                .isEqualTo(3);
        // Both end after one more second, and their four seconds pass to the parent that waited.
        assertThat(times.add(Map.of(10L, new Times(1, 50, 4)))).isEqualTo(4);
    }

    @Test
    void aProcessThatIsMovedInBringsNoPastAndTakesNoneAway() {
        times.add(Map.of(10L, new Times(1, 50, 0)));
        assertThat(times.add(Map.of(10L, new Times(1, 51, 0), 20L, new Times(2, 900, 0))))
                .isEqualTo(1);
        assertThat(times.add(Map.of(10L, new Times(1, 52, 0)))).isEqualTo(2);
    }

    @Test
    void aChildThatNobodyWaitsForLeavesNoDebt() {
        times.add(Map.of(10L, new Times(1, 50, 0), 11L, new Times(10, 900, 0)));
        assertThat(times.add(Map.of(10L, new Times(1, 51, 0)))).isEqualTo(1);
        assertThat(times.add(Map.of(10L, new Times(1, 53, 0)))).isEqualTo(3);
    }
}
