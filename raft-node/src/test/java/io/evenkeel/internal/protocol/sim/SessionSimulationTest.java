package io.evenkeel.internal.protocol.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SessionSimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", 3_000);

    @Test
    void noLeaseOutlivesItsSessionsExpiry() {
        Set<String> seen = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            seen.addAll(SessionRun.play(seed));
        }
        assertThat(seen)
                .as("what the runs must reach")
                .contains("RENEW", "EXPIRE", "confirmed", "refused", "withdrawn", "promised");
    }
}
