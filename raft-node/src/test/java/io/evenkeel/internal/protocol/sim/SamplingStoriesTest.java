package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class SamplingStoriesTest {
    private static final Map<String, String> ON_CHANGE = Map.of("policy.trigger", "on-change");

    @Test
    void everyCycleHoldsOneSampleFromEachNodeWhateverTheJitter() {
        for (String jitter : List.of("0", "0.5", "0.8")) {
            for (String cycle : List.of("100ms", "1s", "3s")) {
                Story.tell(Map.of("policy.jitter", jitter, "policy.cycle", cycle), story -> {
                    List<Cycle> cycles = cyclesOf(story);

                    story.await("40 cycles", () -> cycles.size() >= 40, 150 * SECOND);

                    assertThat(cycles).extracting(Cycle::getSamplesCount).containsOnly(5);
                    assertNoSampleSkipped(cycles, story.best());
                });
            }
        }
    }

    @Test
    void quietClusterWithALittleNoiseNeverMovesAndWritesOneEntryARound() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.noise = 3);
            story.world.run(2 * Story.ROUND);
            int entries = story.world.log.last();

            story.keeps(story.first, 20 * Story.ROUND);
            assertThat(story.world.log.last() - entries).isBetween(19, 23);
        });
    }

    @Test
    void clusterThatIsEvenlyHotIsQuietToo() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.load = 85);
            story.world.run(3 * Story.ROUND);
            int entries = story.world.log.last();

            story.keeps(story.first, 10 * Story.ROUND);
            assertThat(story.world.log.last() - entries).isBetween(9, 12);
        });
    }

    @Test
    void changeOfLoadIsInTheLogWithinTwoCycles() {
        Story.tell(story -> {
            story.world.run(Story.ROUND + story.world.random.nextLong(Story.ROUND));
            for (double load : new double[] {11, 40, 5}) {
                story.best().load = load;
                story.await("the new load", () -> sampleOf(story, story.best()) == load, 2 * SECOND);
                story.world.run(Story.ROUND);
            }
        });
    }

    @Test
    void starvedLeaderIsToldToMoveInTheCycleInWhichItHasStarvedLongEnough() {
        Story.tell(story -> {
            story.world.run(Story.ROUND + story.world.random.nextLong(SECOND));
            story.leader.load = 100;
            story.leader.starvedNanos = OptionalLong.of(story.world.now());

            story.keeps(story.first, 2 * SECOND);

            story.await("the verdict", () -> story.view().defaultJob().getHandover() > 0, SECOND * 13 / 10);
        });
    }

    @Test
    void starvedLeaderHasGraceUntilItRecovers() {
        Story.tell(story -> {
            LongSupplier graceMillis = () -> story.view()
                    .session(story.view().defaultJob().getSession())
                    .orElseThrow()
                    .getGraceMillis();
            story.world.run(Story.ROUND);

            story.leader.starvedNanos = OptionalLong.of(story.world.now());
            story.await("grace", () -> graceMillis.getAsLong() > 0, 3 * SECOND);

            story.leader.starvedNanos = OptionalLong.empty();
            story.await("its end", () -> graceMillis.getAsLong() == 0, Story.ROUND + 3 * LEASE);
        });
    }

    @Test
    void samplesThatARaftLeaderTookToItsGraveAreLoggedByTheNext() {
        Story.tell(story -> {
            story.world.run(Story.ROUND);
            long rounds = story.view().rounds();
            story.await("a round", () -> story.view().rounds() > rounds, 2 * Story.ROUND);
            long applied = story.view().member(story.best().id).orElseThrow().sampleSerial();
            List<Cycle> cycles = cyclesOf(story);
            story.world.run(Story.ROUND / 2);
            assertThat(cycles).isEmpty();

            story.kill(story.raftLeader());
            story.keeps(story.awaitTurn(2 * LEASE), LEASE);

            assertThat(cycles).hasSizeGreaterThan(10);
            assertThat(serialsOf(cycles, story.best())).startsWith(applied + 1);
            assertNoSampleSkipped(cycles, story.best());
        });
    }

    @Test
    void deadLeadersOwnSamplesAreLoggedToo() {
        Story.tell(story -> {
            long rounds = story.view().rounds();
            story.await("a round", () -> story.view().rounds() > rounds, 2 * Story.ROUND);
            long applied = story.view().member(story.leader.id).orElseThrow().sampleSerial();
            List<Cycle> cycles = cyclesOf(story);
            story.world.run(Story.ROUND / 2);

            story.kill(story.leader);
            story.keeps(story.awaitTurn(2 * LEASE), LEASE);

            assertThat(serialsOf(cycles, story.leader)).startsWith(applied + 1).hasSizeGreaterThan(8);
            assertNoSampleSkipped(cycles, story.leader);
        });
    }

    @Test
    void leaderThatPausesForAnElectionLosesNoneOfTheSamplesThatItHeld() {
        Story.tell(story -> {
            story.leader.expectedPauseNanos = 2 * LEASE;
            story.world.run(Story.ROUND);
            long rounds = story.view().rounds();
            story.await("a round", () -> story.view().rounds() > rounds, 2 * Story.ROUND);
            long applied = story.view().member(story.leader.id).orElseThrow().sampleSerial();
            List<Cycle> cycles = cyclesOf(story);
            story.world.run(Story.ROUND / 2);

            story.leader.node.freeze(LEASE);
            story.keeps(story.first, 2 * LEASE);

            assertThat(story.raftLeader()).isNotSameAs(story.leader);
            assertThat(serialsOf(cycles, story.leader)).startsWith(applied + 1).hasSizeGreaterThan(8);
        });
    }

    private static void assertNoSampleSkipped(List<Cycle> cycles, Machine machine) {
        List<Long> serials = serialsOf(cycles, machine);
        assertThat(serials.get(serials.size() - 1) - serials.get(0) + 1).isEqualTo(serials.size());
    }

    private static List<Long> serialsOf(List<Cycle> cycles, Machine machine) {
        return cycles.stream()
                .flatMap(cycle -> cycle.getSamplesList().stream())
                .filter(sample -> sample.getNode().equals(machine.id))
                .map(Sample::getSerial)
                .toList();
    }

    @Test
    void onChangeReportsASteadyLoadOnlyOnceAGuardPeriodAndNobodyLooksSilent() {
        Story.tell(ON_CHANGE, story -> {
            List<Cycle> cycles = cyclesOf(story);
            for (int second = 0; second < 60; second++) {
                story.world.run(SECOND);
                assertThat(story.view().status().getMembersList()).allMatch(MemberStatus::hasSample);
            }

            assertThat(cycles.stream().mapToInt(Cycle::getSamplesCount).sum())
                    .isBetween(5 * cycles.size() / 10, 5 * cycles.size() / 7);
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
