package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.proto.internal.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A follower holds hundreds of jobs with the longest names. Each story is told on one seed, for it is costly. */
class ManyJobsStoriesTest {
    private static final int MAX_ENTRY_BYTES = 32 * 1024;

    @Test
    void shutdownOfJobsThatStopOneByOneTakesAFewCommits() {
        leaveInAFewCommits(story -> story.best().node.close());
    }

    @Test
    void drainOfJobsThatStopOneByOneTakesAFewCommits() {
        leaveInAFewCommits(story -> story.world.operator.drain(story.best(), true));
    }

    @Test
    void thousandsAreToldToStopInWavesWhichDoNotWaitForWorkThatHangs() {
        tell(1_200, (story, turns) -> {
            story.offer(story.leader, turns.stream().map(turn -> turn.job).toList());
            story.best().stopNanos = Story.FOR_EVER;

            story.best().veto = "unhealthy";
            story.await("the first drain", () -> turns.stream().anyMatch(Turn::isDraining), 2 * LEASE);
            assertThat(turns).filteredOn(Turn::isDraining).hasSizeLessThanOrEqualTo(512);
            story.world.run(LEASE * 3 / 4);

            assertThat(turns).allMatch(turn -> turn.isDraining() && turn.isValid());
        });
    }

    @Test
    void marksThatComeOneByOneShareAFewEntriesAndAreAllLoggedInTime() {
        tell(600, (story, turns) -> {
            int entries = story.world.log.last();

            turns.forEach(
                    turn -> story.world.agenda.after(story.world.random.nextLong(SECOND / 10), () -> turn.mark(7)));
            story.world.run(3 * SECOND);

            assertThat(turns).allMatch(turn -> story.view().jobs().get(turn.job).getMark() == 7);
            assertThat(story.world.log.last() - entries).isLessThan(10);
        });
    }

    @Test
    void largeOffersAreSeldomRepeatedWhileTheLogStandsStill() {
        Story.tell(1, Map.of(), story -> {
            List<Command> offers = new ArrayList<>();
            story.world.observers.add(new Observer() {
                @Override
                public void proposed(Node node, List<Command> commands) {
                    commands.stream().filter(Command::hasOffer).forEach(offers::add);
                }
            });
            story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 5 * LEASE);

            story.offer(story.best(), names(200));
            story.world.run(5 * LEASE);

            assertThat(offers.size()).isBetween(1, 3);
            story.await("the last grant", () -> story.world.turns.size() > 200, 5 * LEASE);
        });
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj("job-%059d"::formatted).toList();
    }

    private static void leaveInAFewCommits(Consumer<Story> leave) {
        tell(333, (story, turns) -> {
            story.offer(story.leader, turns.stream().map(turn -> turn.job).toList());
            story.best().stopSpreadNanos = SECOND / 10;
            int entries = story.world.log.last();

            leave.accept(story);
            story.world.run(SECOND / 2);

            assertThat(turns)
                    .allMatch(turn -> turn.ending() == Ending.DRAINED)
                    .extracting(turn -> story.world.leader(turn.job))
                    .allMatch(next -> next != null && next.node.machine == story.leader);
            assertThat(story.world.log.last() - entries).isLessThan(20);
        });
    }

    private static void tell(int count, BiConsumer<Story, List<Turn>> told) {
        Story.tell(1, Map.of(), story -> {
            List<String> jobs = names(count);
            story.offer(story.best(), jobs);
            story.await("the last grant", () -> story.world.turns.size() > count, 5 * LEASE);

            told.accept(story, jobs.stream().map(story.world::leader).toList());

            assertThat(IntStream.rangeClosed(1, story.world.log.last()).mapToObj(story.world.log::get))
                    .allMatch(logged -> logged.entry == null || logged.entry.getSerializedSize() <= MAX_ENTRY_BYTES);
        });
    }
}
