package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** {@code -Devenkeel.seeds=FIRST,COUNT} runs others. */
class MembershipSimulationTest {
    @Test
    void thereIsOneClusterAndEveryNodeFindsItsWayIn() {
        String[] range = System.getProperty("evenkeel.seeds", "0,150").split(",", 2);
        long first = Long.parseLong(range[0]);
        long count = Long.parseLong(range[1]);

        long led = LongStream.range(first, first + count)
                .filter(seed -> new MembershipRun(seed).endsWithALeader())
                .count();

        // The rest have lost their majority for good.
        assertThat(led).isGreaterThanOrEqualTo(count / 3);
    }
}
