package io.evenkeel.internal.core.sim;

import static io.evenkeel.internal.core.sim.World.LEASE;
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
            story.leader.graceNanos = 0;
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
            story.leader.graceNanos = 0;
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

    private static void expectPause(Story story) {
        story.leader.graceNanos = GRACE;
        story.keeps(story.first, LEASE / 2);
    }
}
