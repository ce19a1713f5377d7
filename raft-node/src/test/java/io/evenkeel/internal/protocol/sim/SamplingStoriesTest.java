package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SamplingStoriesTest {
    private static final Map<String, String> ON_CHANGE = Map.of("policy.trigger", "on-change");

    @Test
    void everyCycleHoldsOneSampleFromEachNodeWhateverTheJitter() {
        for (String jitter : List.of("0", "0.5", "0.8")) {
            for (String cycle : List.of("100ms", "1s", "3s")) {
                Story.tell(Map.of("policy.jitter", jitter, "policy.cycle", cycle), story -> {
                    List<Cycle> cycles = cyclesOf(story);
                    long reports = story.world.reports;
                    story.await("40 cycles", () -> cycles.size() == 40, 130 * SECOND);

                    assertThat(cycles).extracting(Cycle::getSamplesCount).containsOnly(5);
                    assertThat(story.world.reports - reports).isBetween(5L * 39, 5L * 41);
                });
            }
        }
    }

    @Test
    void quietClusterNeverMovesAndWritesFourEntriesALease() {
        Story.tell(story -> {
            int entries = story.world.log.last();
            story.keeps(story.first, 50 * LEASE);

            assertThat(story.world.log.last() - entries).isBetween(4 * 49, 4 * 51);
        });
    }

    @Test
    void onChangeReportsASteadyLoadOnlyOnceAGuardPeriodAndNobodyLooksSilent() {
        Story.tell(ON_CHANGE, story -> {
            List<Cycle> cycles = cyclesOf(story);
            for (int second = 0; second < 60; second++) {
                story.world.run(SECOND);
                assertThat(story.view().status().getMembersList()).allMatch(MemberStatus::hasSample);
            }

            assertThat(cycles.stream().mapToInt(Cycle::getSamplesCount).sum()).isBetween(5 * 6, 5 * 8);
        });
    }

    @Test
    void onChangeReportsAChangeWithinTwoCyclesAndRepeatsALostReport() {
        Story.tell(ON_CHANGE, story -> {
            Machine follower = story.best();
            follower.load = 40;
            story.await("the new load", () -> sampleOf(story, follower) == 40, 2 * SECOND);

            story.world.cut(follower, story.leader, 2 * SECOND);
            follower.load = 10;
            story.world.run(2 * SECOND);
            story.await("the lost load", () -> sampleOf(story, follower) == 10, 2 * SECOND);
        });
    }

    private static double sampleOf(Story story, Machine machine) {
        return story.view().status().getMembers(machine.slot).getSample();
    }

    private static List<Cycle> cyclesOf(Story story) {
        List<Cycle> cycles = new ArrayList<>();
        story.world.observers.add(new Observer() {
            @Override
            public void committed(Logged logged, ClusterView before) {
                if (logged.view.cycle() > before.cycle()) {
                    logged.entry.getCommandsList().stream()
                            .filter(Command::hasCycle)
                            .forEach(command -> cycles.add(command.getCycle()));
                }
            }
        });
        return cycles;
    }
}
