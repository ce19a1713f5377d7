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
            Turn next = story.awaitTurn((LEASE + GRACE) * 11 / 10);
            assertThat(next.beganNanos - killedNanos).isGreaterThan(GRACE);
            assertThat(story.view().status().getGraceMillis()).isZero();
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
            assertThat(story.view().status().getGraceMillis() * 1_000_000).isEqualTo(Story.MAX_GRACE);
        });
    }

    @Test
    void leaderThatKeepsBeingLateSurvivesAStallOfAWholeLease() {
        Story.tell(story -> {
            for (int stall = 0; stall < 4; stall++) {
                story.leader.node.freeze(LEASE * 2 / 5);
                story.keeps(story.first, LEASE * 2 / 5 + LEASE / 100);
            }
            story.keeps(story.first, LEASE / 2);
            story.leader.node.freeze(LEASE);

            story.keeps(story.first, 6 * LEASE);
            assertThat(story.view().status().getGraceMillis()).isZero();
        });
    }

    @Test
    void neitherOnePauseNorSlowDisksNorALongRoundTripEarnGrace() {
        Story.tell(story -> {
            story.leader.node.freeze(LEASE / 2);
            story.world.run(LEASE);
            story.world.network.setLatency(Story.SECOND / 20);
            story.world.machines.forEach(machine -> machine.writeNanos = LEASE / 4);

            assertThat(story.world.agenda.runUntil(
                            () -> story.session().getGraceMillis() > 0, story.world.now() + 20 * LEASE))
                    .isFalse();
        });
    }

    private static void expectPause(Story story) {
        story.leader.expectedPauseNanos = GRACE;
        story.keeps(story.first, LEASE / 2);
    }
}
