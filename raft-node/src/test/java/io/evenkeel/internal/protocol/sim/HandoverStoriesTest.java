package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.DRAIN;
import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import org.junit.jupiter.api.Test;

class HandoverStoriesTest {
    @Test
    void overloadedLeaderHandsOverToTheBestNodeWithAGapOfOneMessage() {
        Story.tell(story -> {
            story.leader.load = 100;
            Turn next = story.awaitTurn(10 * SECOND);

            assertThat(next.node.machine).isSameAs(story.best());
            assertThat(story.first.ending()).isEqualTo(Ending.DRAINED);
            assertThat(next.beganNanos - story.first.validUntil()).isBetween(0L, LEASE / 900);
            story.keeps(next, 10 * LEASE);
            assertThat(story.lastMove().getReason()).isEqualTo("load");
            assertThat(story.lastMove().hasGapMillis()).isTrue();
        });
    }

    @Test
    void slowDrainKeepsItsLeaseUntilTheWorkHasStopped() {
        Story.tell(story -> {
            story.leader.stopNanos = 2 * LEASE;
            story.world.operator.transfer(story.best());
            story.await("the drain", story.first::isDraining, LEASE);
            story.world.run(2 * LEASE - 1);
            assertThat(story.first.askIsValid()).isTrue();

            assertThat(story.awaitTurn(LEASE / 100).node.machine).isSameAs(story.best());
        });
    }

    @Test
    void overrunDrainIsReleasedOnlyOnceItsLastDeadlineHasPassed() {
        Story.tell(story -> {
            Machine target = story.followers.get(2);
            story.leader.stopNanos = FOR_EVER;
            story.world.operator.transfer(target);
            Turn next = story.awaitTurn(DRAIN + LEASE * 5 / 4);

            assertThat(story.first.ending()).isEqualTo(Ending.DRAIN_OVERRAN);
            assertThat(next.beganNanos - story.first.validUntil()).isGreaterThan(LEASE * 2 / 3);
            assertThat(next.node.machine).isSameAs(target);
            assertThat(story.lastMove().getOutcome()).isEqualTo("expired");
        });
    }

    @Test
    void laggingNodeIsNotChosenAndALaggingTargetIsBackedOffBeforeAnyDrain() {
        Story.tell(story -> {
            story.best().diskStalledUntil = FOR_EVER;
            story.world.operator.transfer(story.best());
            story.keeps(story.first, 2 * LEASE);
            assertAborted(story, story.best());

            story.leader.load = 100;
            assertThat(story.awaitTurn(10 * SECOND).node.machine).isSameAs(story.followers.get(1));
        });
    }

    @Test
    void targetThatDiesOrFreezesAsTheHandOverBeginsIsBackedOffBeforeAnyDrain() {
        for (boolean dies : new boolean[] {true, false}) {
            Story.tell(story -> {
                story.world.operator.transfer(story.best());
                story.await("the intent", () -> story.view().defaultJob().hasIntent(), LEASE);
                if (dies) {
                    story.kill(story.best());
                } else {
                    story.best().node.freeze(FOR_EVER);
                }

                story.keeps(story.first, 2 * LEASE);
                assertAborted(story, story.best());
            });
        }
    }

    @Test
    void raftLeadershipFollowsTheLeaderByATransfer() {
        Story.tell(story -> {
            long elections = story.world.counts.get("Raft election");
            story.world.operator.transfer(story.best());
            story.keeps(story.awaitTurn(LEASE / 10), LEASE / 4);

            assertThat(story.raftLeader()).isSameAs(story.best());
            assertThat(story.world.counts).containsEntry("Raft election", elections);
        });
    }

    @Test
    void targetThatDiesAfterTheReleaseIsReplacedWithinAboutALease() {
        Story.tell(story -> {
            story.world.operator.transfer(story.best());
            story.await("the end of the drain", () -> story.first.ending() != null, LEASE);
            story.kill(story.best());

            story.keeps(story.awaitTurn(LEASE * 5 / 4), 5 * LEASE);
        });
    }

    @Test
    void targetThatDiesWithItsGrantIsReplacedWithinAboutALease() {
        Story.tell(story -> {
            story.world.operator.transfer(story.best());
            story.awaitTurn(LEASE);
            story.kill(story.best());

            story.keeps(story.awaitTurn(LEASE * 11 / 10), 5 * LEASE);
        });
    }

    /** The election could cut the successor off from the news of its grant, for many seconds on slow disks. */
    @Test
    void raftLeadershipFollowsOnlyOnceTheSuccessorLeads() {
        Story.tell(story -> {
            Machine successor = story.best();
            story.world.operator.transfer(successor);
            PassStoriesTest.losePass(story);
            story.await("the grant", () -> story.view().defaultJob().getHolder().equals(successor.id), LEASE);
            successor.applyStalledUntil = story.world.now() + LEASE / 2;
            Term before = story.world.raft.term();

            story.awaitTurn(LEASE);

            assertThat(story.world.raft.term()).isSameAs(before);
            story.await("a new term", () -> story.world.raft.term() != before, LEASE);
        });
    }

    @Test
    void raftTransferThatIsLateHoldsNoHandOverUp() {
        for (long percent : new long[] {30, 70, 110, 190, 270}) {
            long lateNanos = LEASE * percent / 100;
            Story.tell(story -> {
                story.world.delayTransfers(2, lateNanos);
                story.world.operator.transfer(story.best());
                story.keeps(story.awaitTurn(LEASE / 10), 6 * LEASE);

                assertThat(story.lastMove().getOutcome()).isEqualTo("completed");
                assertThat(story.view().history()).hasSize(2);
            });
        }
    }

    @Test
    void nodesRestartedOneAfterAnotherNeverLeaveAGapNearALease() {
        Story.tell(story -> {
            for (int i = 0; i < 6; i++) {
                Turn closing = story.world.leader();
                Machine machine = closing.node.machine;
                closing.node.close();
                Turn next = story.awaitTurn(LEASE / 10);
                assertThat(next.beganNanos - closing.validUntil()).isLessThan(LEASE / 100);
                story.await("the exit", () -> machine.node == null, LEASE);
                story.world.start(machine);
                story.keeps(next, LEASE);
            }
        });
    }

    @Test
    void leaderWhoseMachineIsReplacedLapsesAlthoughItsProcessRunsOn() {
        Story.tell(story -> {
            story.world.operator.changeMembers(
                    story.leader, story.world.newMachine(story.leader.id, story.leader.timing));

            story.keeps(story.awaitTurn(LEASE * 3 / 2), 5 * LEASE);
        });
    }

    private static void assertAborted(Story story, Machine target) {
        assertThat(story.lastMove().getOutcome()).isEqualTo("aborted");
        assertThat(story.view().ranking()).last().isEqualTo(target.id);
    }
}
