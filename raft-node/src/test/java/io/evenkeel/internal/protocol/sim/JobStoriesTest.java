package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.DRAIN;
import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.ROUND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobStoriesTest {
    @Test
    void killedNodesJobsAllLeadAgainUnderOneTokenAndOneRecord() {
        Story.tell(story -> {
            List<String> jobs =
                    IntStream.range(0, 400).mapToObj(i -> "job-" + i).toList();
            story.offer(story.best(), jobs);
            story.world.run(LEASE);
            story.followers.forEach(follower -> story.offer(follower, jobs));
            story.world.run(LEASE);

            story.kill(story.best());
            story.world.run(LEASE * 5 / 4);

            List<Turn> turns = jobs.stream().map(story.world::leader).toList();
            assertThat(turns)
                    .doesNotContainNull()
                    .allMatch(turn -> turn.token == story.view().tokens().getLast());
            assertThat(turns.stream()
                            .collect(Collectors.groupingBy(turn -> turn.node, Collectors.counting()))
                            .values())
                    .containsOnly(133L, 134L);
            assertThat(story.lastMove().getJobCount()).isEqualTo(400);
            story.keeps(story.first, LEASE);
        });
    }

    @Test
    void manyHoldersShareOneEntryARound() {
        Story.tell(story -> {
            story.followers.forEach(follower -> {
                story.offer(follower, List.of("of-" + follower.id));
                story.world.run(ROUND / 5);
            });
            story.world.run(2 * ROUND);
            int entries = story.world.log.last();

            story.keeps(story.first, 10 * ROUND);
            assertThat(story.view().sessions()).hasSize(5);
            assertThat(story.world.log.last() - entries).isBetween(9, 12);
        });
    }

    @Test
    void jobThatLeftTheStateReturnsWithALargerToken() {
        Story.tell(story -> {
            story.offer(story.best(), List.of("a"));
            Turn first = story.awaitTurn(LEASE / 4);
            story.best().node.post(core -> core.jobs().withdraw("a"));
            story.await("its end", () -> !story.view().jobs().containsKey("a"), LEASE / 4);
            assertThat(first.ending()).isEqualTo(Ending.DRAINED);

            story.offer(story.best(), List.of("a"));
            assertThat(story.awaitTurn(LEASE / 4).token).isGreaterThan(first.token);
        });
    }

    @Test
    void jobThatReturnsUnderANewSessionGetsNothingOfTheOldOnesLease() {
        Story.tell(story -> {
            story.offer(story.best(), List.of("a"));
            story.awaitTurn(LEASE / 4);
            story.best().node.post(core -> core.jobs().withdraw("a"));
            story.await("its end", () -> !story.view().jobs().containsKey("a"), LEASE / 4);
            story.offer(story.best(), List.of("a"));
            story.await("its return", () -> story.view().jobs().containsKey("a"), LEASE / 4);

            story.world.machines.forEach(other -> story.world.cut(story.best(), other, LEASE));
            story.world.run(LEASE / 2);

            assertThat(story.world.leader("a")).isNull();
        });
    }

    @Test
    void jobThatWillNotStopIsTakenFromItsNodeAndDisturbsNoOther() {
        Story.tell(story -> {
            Turn stuck = sharedJob(story);
            story.leader.stopNanos = FOR_EVER;
            story.world.operator.transfer("a", story.best(), Reasons.OPERATOR);

            Turn next = story.awaitTurn(DRAIN + LEASE * 5 / 4);
            assertThat(next.beganNanos).isGreaterThan(stuck.givenUntil());
            story.kill(story.best());
            story.keeps(story.first, 5 * LEASE);
            assertThat(story.view().jobs().get("a").getToken())
                    .as("its old work still runs")
                    .isEqualTo(next.token);
        });
    }

    @Test
    void nodeIsNotBackedOffWhenItsOnlyJobOverrunsItsDrain() {
        Story.tell(story -> {
            Machine holder = story.followers.get(1);
            story.offer(holder, List.of("a"));
            story.awaitTurn(LEASE / 4);
            story.offer(story.best(), List.of("a"));
            story.world.run(LEASE / 4);
            holder.stopNanos = FOR_EVER;
            story.world.operator.transfer("a", story.best(), Reasons.OPERATOR);

            story.awaitTurn(DRAIN + LEASE * 5 / 4);
            assertThat(story.view().status().getMembersList()).noneMatch(member -> member.hasWhy());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {Reasons.LOAD, Reasons.OPERATOR, Reasons.DRAINED})
    void moveThatCanWaitWaitsForTheRunInHandAndShowsIt(String reason) {
        Story.tell(story -> {
            story.first.setRunning(true);
            story.leader.stopNanos = 10 * DRAIN;
            switch (reason) {
                case Reasons.LOAD -> story.leader.load = 100;
                case Reasons.DRAINED -> story.world.operator.drainFor(story.leader, 20 * DRAIN);
                default -> story.world.operator.transfer(Jobs.DEFAULT, story.best(), reason);
            }
            story.await("the drain", story.first::isDraining, 5 * LEASE);

            story.world.run(9 * DRAIN);
            assertThat(story.first.askIsValid()).isTrue();
            assertThat(story.view().status().getHandover().getAwaitsRun()).isTrue();
            story.awaitTurn(DRAIN + LEASE / 10);
            assertThat(story.first.ending()).isEqualTo(Ending.DRAINED);
        });
    }

    @Test
    void shutdownWaitsForARunNoLongerThanTheDrainTimeout() {
        Story.tell(story -> {
            story.first.setRunning(true);
            story.leader.stopNanos = FOR_EVER;
            story.leader.load = 100;
            story.await("the drain", story.first::isDraining, 5 * LEASE);

            story.leader.node.close();
            story.awaitTurn(DRAIN + LEASE * 5 / 4);
            assertThat(story.first.ending()).isEqualTo(Ending.DRAIN_OVERRAN);
        });
    }

    @Test
    void markReachesTheSuccessorWithTheReleaseOrAheadOfACrash() {
        Story.tell(story -> {
            Turn first = sharedJob(story);
            story.world.operator.transfer("a", story.best(), Reasons.OPERATOR);
            story.await("the drain", first::isDraining, LEASE);
            first.mark(7);
            Turn second = story.awaitTurn(LEASE);
            assertThat(second.mark()).hasValue(7);

            second.mark(8);
            story.world.run(2 * LEASE);
            story.kill(story.best());
            assertThat(story.awaitTurn(2 * LEASE).mark()).hasValue(8);
        });
    }

    /** Job a, held by the leader and offered by the best follower too. */
    private static Turn sharedJob(Story story) {
        story.offer(story.leader, List.of("a"));
        Turn turn = story.awaitTurn(LEASE / 4);
        story.offer(story.best(), List.of("a"));
        story.world.run(LEASE / 4);
        return turn;
    }
}
