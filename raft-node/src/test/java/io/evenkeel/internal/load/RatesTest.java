package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.LoadSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RatesTest {
    private long nowMillis;
    private double usedSeconds;
    private final LoadSource source = Rates.source(rates -> rates.of("used", usedSeconds, nowMillis * 1_000_000));

    @BeforeEach
    void oneReadingIsNotYetARate() {
        assertThatExceptionOfType(UnknownLoad.class).isThrownBy(source::load);
    }

    @Test
    void aSampleCoversAllTheTimeSinceTheLastHoweverLongThatWas() throws Exception {
        assertThat(after(1800, 0.9)).isCloseTo(50, within(0.01));
        assertThat(after(300, 0.3)).isCloseTo(100, within(0.01));
        assertThat(after(1000, 0)).isZero();
    }

    @Test
    void rapidReadsOfAThrottledGroupAreSmoothedOverItsPeriods() throws Exception {
        after(1000, 0.2);
        // A fifth of a core, all of it used in the first 20 ms of each 100.
        for (int read = 0; read < 100; read++) {
            double load = after(20, read % 5 == 0 ? 0.02 : 0);
            assertThat(load).isBetween(15.0, 25.0);
        }
    }

    @Test
    void aCounterThatStartsAgainIsUnknownOnceAndNotIdle() throws Exception {
        after(1000, 5);
        assertThatExceptionOfType(UnknownLoad.class).isThrownBy(() -> after(1000, -4));
        assertThat(after(1000, 0.5)).isCloseTo(50, within(0.01));
    }

    private double after(long millis, double seconds) throws Exception {
        nowMillis += millis;
        usedSeconds += seconds;
        return source.load();
    }
}
