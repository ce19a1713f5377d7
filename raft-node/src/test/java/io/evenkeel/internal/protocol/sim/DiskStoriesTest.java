package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.ROUND;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import org.junit.jupiter.api.Test;

class DiskStoriesTest {
    @Test
    void leaderStaysWhileEveryDiskStallsForHalfAMinute() {
        Story.tell(story -> {
            story.world.run(story.world.random.nextLong(ROUND));
            story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 30 * SECOND);

            story.keeps(story.first, 90 * SECOND);
            assertThat(story.view().history()).hasSize(1);
        });
    }

    @Test
    void leaderStaysIfItsDiskIsTheFirstToStallAndTheLastToRecover() {
        Story.tell(story -> {
            story.leader.diskStalledUntil = story.world.now() + 30 * SECOND + SECOND / 2;
            story.world.operator.adviseOnly();
            story.world.run(SECOND);
            story.followers.forEach(machine -> machine.diskStalledUntil = story.world.now() + 29 * SECOND);

            story.keeps(story.first, 90 * SECOND);
        });
    }

    @Test
    void leaderStaysThroughAStallThatFollowsARollingRestart() {
        Story.tell(story -> {
            for (Machine follower : story.followers.subList(0, 2)) {
                story.kill(follower);
                story.world.start(follower);
                story.world.run(LEASE / 4);
            }
            story.kill(story.followers.get(2));
            story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 10 * SECOND);

            story.keeps(story.first, ROUND);
        });
    }

    @Test
    void leaseEndsAtTheHorizonIfNoDiskComesBack() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.diskStalledUntil = FOR_EVER);

            story.await("the end", () -> story.first.ending() == Ending.LAPSED, 3 * ROUND);
        });
    }

    @Test
    void leaderWhoseOwnDiskStallsHandsOverWithinHalfAMinuteAndSaysWhy() {
        Story.tell(story -> {
            story.world.run(story.world.random.nextLong(ROUND));
            story.leader.diskStalledUntil = FOR_EVER;

            Turn next = story.awaitTurn(30 * SECOND);
            assertThat(story.first.ending()).isEqualTo(Ending.DRAINED);
            assertThat(next.beganNanos - story.first.validUntil()).isLessThan(LEASE / 50);
            assertThat(story.lastMove().getExplanation()).contains("check its disk");
            story.keeps(next, ROUND);
            assertThat(story.raftLeader()).isSameAs(next.node.machine);
            int entries = story.world.log.last();
            story.keeps(next, 5 * ROUND);
            assertThat(story.world.log.last() - entries)
                    .as("it does not keep repeating itself")
                    .isLessThan(25);
        });
    }

    @Test
    void leaderWhoseDiskIsFullDrainsAndSaysWhy() {
        Story.tell(story -> {
            story.leader.node.loseStorage();

            Turn next = story.awaitTurn(LEASE * 3 / 2);
            assertThat(story.first.ending()).isEqualTo(Ending.DRAINED);
            assertThat(next.beganNanos - story.first.validUntil()).isLessThan(LEASE / 5);
            assertThat(story.lastMove().getExplanation()).contains("its disk is full");
        });
    }

    @Test
    void leaderWhoseDiskStallsStaysIfNobodyElseCanLead() {
        Story.tell(story -> {
            story.followers.forEach(follower -> follower.veto = "starting");
            story.world.run(LEASE);
            story.leader.diskStalledUntil = story.world.now() + 30 * SECOND;
            story.keeps(story.first, 35 * SECOND);

            story.followers.forEach(follower -> follower.veto = "");
            story.keeps(story.first, 3 * ROUND);
        });
    }

    @Test
    void disksThatAreAllSlowMoveNothingAndOnlySlowAFailover() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.writeNanos = SECOND / 2);
            story.keeps(story.first, 5 * ROUND);

            story.kill(story.leader);
            story.keeps(story.awaitTurn(6 * SECOND), 5 * ROUND);
        });
    }

    @Test
    void overloadThatEndedDuringAStallMovesNothingAfterIt() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 30 * SECOND);
            story.leader.load = 100;
            story.keeps(story.first, 10 * SECOND);
            story.leader.load = 20;

            story.keeps(story.first, 60 * SECOND);
        });
    }
}
