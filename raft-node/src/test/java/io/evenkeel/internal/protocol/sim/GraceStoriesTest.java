package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GraceStoriesTest {
    private static final long GRACE = 3 * LEASE;

    @Test
    void leaderThatExpectsAPauseKeepsItsLeaseThroughOneAfterAnother() {
        Story.tell(story -> {
            expectPause(story);
            for (int pause = 0; pause < 5; pause++) {
                story.leader.node.freeze(GRACE);
                story.keeps(story.first, GRACE + LEASE);
            }
            assertThat(story.raftLeader()).isNotSameAs(story.leader);
        });
    }

    @Test
    void leaderThatDiesWithGraceIsReplacedWhenThatHasRunOut() {
        Story.tell(story -> {
            expectPause(story);
            long killedNanos = story.world.now();
            story.kill(story.leader);
            Shift next = story.awaitTurn((LEASE + GRACE) * 11 / 10);
            assertThat(next.beganNanos - killedNanos).isGreaterThan(GRACE);
            assertThat(story.view().grant().getGraceMillis()).isZero();
        });
    }

    @Test
    void leaderCutOffJustAfterItsHeapRecoveredHasStoppedBeforeTheNextBegins() {
        Story.tell(story -> {
            expectPause(story);
            story.leader.expectedPauseNanos = 0;
            story.world.run(LEASE / 2);
            story.leader.node.freeze(10 * LEASE);
            story.awaitTurn((LEASE + GRACE) * 11 / 10);
            assertThat(story.first.askIsValid()).isFalse();
        });
    }

    @Test
    void failoverIsAsQuickAsEverOnceTheHeapHasRecovered() {
        Story.tell(story -> {
            expectPause(story);
            story.leader.expectedPauseNanos = 0;
            story.keeps(story.first, GRACE + LEASE);
            story.kill(story.leader);
            story.awaitTurn(LEASE * 11 / 10);
        });
    }

    @Test
    void leaderWithGraceIsRelievedOfRaftLeadershipUntilItHasRecovered() {
        Story.tell(story -> {
            expectPause(story);
            story.keeps(story.first, 5 * LEASE);
            assertThat(story.raftLeader()).isSameAs(story.best());
            story.leader.expectedPauseNanos = 0;
            story.keeps(story.first, GRACE + 2 * LEASE);
            assertThat(story.raftLeader()).isSameAs(story.leader);
        });
    }

    @Test
    void graceThatTheRaftLeaderCausesDoesNotLastForEver() {
        Story.tell(story -> {
            expectPause(story);
            story.keeps(story.first, LEASE);
            story.raftLeader().writeNanos = LEASE / 8;
            story.leader.expectedPauseNanos = 0;
            story.await("the end of grace", () -> story.view().grant().getGraceMillis() == 0, 100 * LEASE);
            story.keeps(story.first, LEASE);
        });
    }

    @Test
    void handOverDoesNotWaitForGrace() {
        Story.tell(story -> {
            expectPause(story);
            story.first.resign();
            story.awaitTurn(LEASE);
        });
    }

    @Test
    void graceIsNoMoreThanTheSettingAllows() {
        Story.tell(story -> {
            story.leader.expectedPauseNanos = 100 * LEASE;
            story.keeps(story.first, LEASE);
            assertThat(story.view().grant().getGraceMillis() * 1_000_000).isEqualTo(Story.MAX_GRACE);
        });
    }

    @Test
    void leaderWhoseRenewalsAreSlowSurvivesAStallOfAWholeLease() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.writeNanos = LEASE / 8);
            story.keeps(story.first, 2 * LEASE);
            story.leader.node.freeze(LEASE);
            story.keeps(story.first, 3 * LEASE);
        });
    }

    @Test
    void oneStallEarnsNoGraceThoughItDelaysTwoRenewals() {
        Story.tell(story -> {
            long serial = story.view().grant().getSerial();
            story.await("a renewal", () -> story.view().grant().getSerial() > serial, LEASE);
            story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + LEASE * 2 / 3);
            assertThat(story.world.agenda.runUntil(
                            () -> story.view().grant().getGraceMillis() > 0, story.world.now() + 3 * LEASE))
                    .isFalse();
        });
    }

    private static void expectPause(Story story) {
        story.leader.expectedPauseNanos = GRACE;
        story.keeps(story.first, LEASE / 2);
    }
}
