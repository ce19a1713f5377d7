package io.evenkeel.internal.protocol.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    // Over twice as many as the most elusive mutant needs.
    private static final int SEEDS = 1_500;

    /** To see one seed's timeline, run {@link Soak} with it. */
    @Test
    void everyInvariantHoldsOnEverySeed() {
        Set<String> seen = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            seen.addAll(World.play(seed, RandomRun::in).counts.keySet());
        }

        assertThat(seen)
                .as("what the runs must reach to be worth anything")
                .containsAll(Stream.of(Fault.values()).map(Fault::label).toList())
                .contains("turn ended: DRAINED", "turn ended: DRAIN_OVERRAN", "turn ended: LAPSED")
                .contains("history: load", "history: operator", "history: slow_commits", "history: shutdown")
                .containsAll(Stream.of("balance", "load", "drained", "withdrawn", "failover")
                        .map(reason -> "history of named jobs: " + reason)
                        .toList())
                .contains(
                        "job granted again after leaving the state",
                        "abandoned grant released",
                        "turn begun ahead of the log")
                .contains("uncommitted entry lost", "snapshot installed", "write refused during a transfer")
                .contains("proposal lost", "proposal late", "proposal repeated")
                .contains(
                        "request lost",
                        "request late",
                        "request repeated",
                        "reply lost",
                        "reply late",
                        "reply repeated")
                .contains(
                        "history: storage_failed",
                        "history: withdrawn",
                        "history: tokens_raised",
                        "waits for the horizon");
    }

    @Test
    void oneSeedReplaysOneRunExactly() {
        for (int seed = 0; seed < 5; seed++) {
            assertThat(World.timelineOf(seed, RandomRun::in))
                    .contains("ELECTED")
                    .isEqualTo(World.timelineOf(seed, RandomRun::in))
                    .isNotEqualTo(World.timelineOf(seed + 1, RandomRun::in));
        }
    }
}
