package io.evenkeel.client.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpiryTest {
    @ParameterizedTest
    @CsvSource({"P1095D, P30D", "P90D, P18D", "PT5H, PT1H"})
    void noticeIsThirtyDaysOrAFifthOfAShorterLife(Duration lifetime, Duration notice) {
        Instant until = Instant.EPOCH.plus(lifetime);
        Expiry expiry = new Expiry(Path.of("tls.crt"), Instant.EPOCH, until);

        assertThat(expiry.isNear(until.minus(notice))).isFalse();
        assertThat(expiry.isNear(until.minus(notice).plusSeconds(1))).isTrue();
        assertThat(expiry.isNear(until.plus(lifetime))).isTrue();
    }
}
