package io.evenkeel.internal.protocol.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GcPressureTest {
    private final GcPressure pressure = new GcPressure(0, 0);
    private long now;
    private long pausedNanos;

    @Test
    void busyCollectorThatKeepsUpEarnsNoGrace() {
        assertThat(after(Duration.ofHours(1), 9, 4_096)).isZero();
    }

    @Test
    void collectorThatFallsBehindEarnsGraceByTheHeapInUse() {
        assertThat(after(Duration.ofSeconds(3), 50, 1_000)).isEqualTo(Duration.ofSeconds(3));
        assertThat(after(Duration.ofSeconds(3), 50, 2_000)).isEqualTo(Duration.ofSeconds(6));
    }

    @Test
    void graceOutlastsTheDropInUseAfterAFullCollection() {
        after(Duration.ofSeconds(3), 50, 2_000);
        assertThat(after(Duration.ofSeconds(1), 100, 500)).isEqualTo(Duration.ofSeconds(6));
    }

    @Test
    void graceEndsFiveMinutesAfterEvenALongStruggle() {
        after(Duration.ofHours(1), 60, 1_000);
        assertThat(after(Duration.ofMinutes(5), 1, 1_000)).isPositive();
        assertThat(after(Duration.ofSeconds(1), 1, 1_000)).isZero();
    }

    @Test
    void graceEndsWhileTheCollectorHasNothingToDoAndReturnsWithIt() {
        after(Duration.ofSeconds(10), 60, 2_800);

        assertThat(after(Duration.ofSeconds(3), 0, 2_800)).isZero();
        assertThat(after(Duration.ofSeconds(1), 1, 2_800)).isPositive();
    }

    @Test
    void onePauseEarnsGraceOnlyIfItIsLong() {
        assertThat(after(Duration.ofMillis(500), 100, 2_000)).isZero();
        after(Duration.ofMinutes(1), 0, 2_000);
        assertThat(after(Duration.ofMillis(1_500), 100, 2_000)).isPositive();
    }

    @Test
    void smallHeapEarnsNoGrace() {
        assertThat(after(Duration.ofMinutes(1), 50, 20)).isZero();
    }

    private Duration after(Duration time, int percentPaused, long heapMib) {
        long stepNanos = Duration.ofMillis(250).toNanos();
        long expectedPauseNanos = 0;
        for (long left = time.toNanos(); left > 0; left -= stepNanos) {
            now += stepNanos;
            pausedNanos += stepNanos * percentPaused / 100;
            expectedPauseNanos = pressure.expectedPauseNanos(now, pausedNanos, heapMib);
        }
        return Duration.ofNanos(expectedPauseNanos);
    }
}
