package io.evenkeel.chaos.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static List<Round> plan(long seed) {
        return Stream.generate(new Planner(seed, 3)::next).limit(1_000).toList();
    }

    @Test
    void oneSeedGivesOnePlan() {
        assertThat(plan(1)).isEqualTo(plan(1)).isNotEqualTo(plan(2));
    }

    @Test
    void aLongPlanHasEveryFaultAndAimsAtEveryStep() {
        List<Blow> blows =
                plan(1).stream().flatMap(round -> round.blows().stream()).toList();

        assertThat(blows).extracting(Blow::fault).contains(Fault.values());
        assertThat(blows.stream().flatMap(blow -> blow.step().stream())).containsAll(Planner.STEPS);
    }

    @Test
    void noRoundTakesAwayTwoDisksOrHitsOnePlaceTwice() {
        assertThat(plan(1)).allSatisfy(round -> {
            assertThat(round.blows()).extracting(Blow::place).doesNotHaveDuplicates();
            assertThat(round.blows())
                    .filteredOn(blow -> blow.fault() == Fault.WIPE || blow.fault() == Fault.REMOVE)
                    .hasSizeLessThanOrEqualTo(1);
        });
    }
}
