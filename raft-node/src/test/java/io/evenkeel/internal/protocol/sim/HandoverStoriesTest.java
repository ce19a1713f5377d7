package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.DRAIN;
import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.proto.internal.Pass;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Release;
import java.util.List;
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
    void successorLeadsWithTheLastMarkWhileTheLogStandsStill() {
        Story.tell(story -> {
            Turn next = passWhileEveryDiskStalls(story);
            assertThat(next.mark()).hasValue(42);
            assertThat(story.view().defaultJob().getHolder()).isEqualTo(story.leader.id);
            story.keeps(next, 4 * LEASE);
            assertThat(story.lastMove().getToken()).isEqualTo(next.token);
            assertThat(story.lastMove().getOutcome()).isEqualTo("completed");
            assertThat(story.lastMove().getGapMillis() * 1e6)
                    .isBetween(0.98 * (next.beganNanos - story.first.validUntil()), LEASE / 400.0);
        });
    }

    @Test
    void successorKeepsItsTurnAndTheMarkWhenItsPredecessorDiesBeforeTheLogHasTheRelease() {
        Story.tell(story -> {
            Turn next = passWhileEveryDiskStalls(story);
            story.kill(story.leader);
            story.keeps(next, 6 * LEASE);
            assertThat(story.view().defaultJob().getToken()).isEqualTo(next.token);
            assertThat(story.view().defaultJob().getMark()).isEqualTo(42);
        });
    }

    @Test
    void passThatIsLostDelaysTheSuccessorOnlyUntilTheHolderReleases() {
        Story.tell(story -> {
            story.world.operator.transfer(story.best());
            losePass(story);
            Turn next = story.awaitTurn(LEASE / 4);
            assertThat(next.token).isEqualTo(story.first.token + 1);
            assertThat(next.beganNanos - story.first.validUntil()).isGreaterThan(LEASE / 50);
        });
    }

    @Test
    void successorThatCannotRelayTheReleaseKeepsItsTurnWhenTheHolderSendsIt() {
        Story.tell(story -> {
            story.world.operator.transfer(story.best());
            story.await("the drain", story.first::isDraining, LEASE);
            story.world.network.cut(story.best(), story.leader, story.world.now() + LEASE / 4);
            story.keeps(story.awaitTurn(LEASE / 100), 2 * LEASE);
        });
    }

    @Test
    void latePassThatWasMeantForAnEarlierSessionIsIgnored() {
        Story.tell(story -> {
            story.offer(story.best(), List.of("mail"));
            story.awaitTurn(LEASE);
            Pass.Builder pass = Pass.newBuilder()
                    .setRelease(Release.newBuilder().setNode(story.leader.id))
                    .setSession(story.view().jobs().get("mail").getSession() - 1)
                    .setToken(story.first.token + 1);
            story.leader.node.effects.send(
                    story.best().peer, PeerRequest.newBuilder().setPass(pass).build());
            story.keeps(story.first, LEASE);
            assertThat(story.world.turns).hasSize(2);
        });
    }

    /** The abort is lost, so the target gets ready after all while the holder drains. */
    @Test
    void holderThatHasAbortedAHandOverNeverPassesTheJob() {
        Story.tell(story -> {
            Machine target = story.followers.get(2);
            story.offer(target, List.of("mail"));
            story.awaitTurn(LEASE);
            story.world.delayTransfers(100, 20 * LEASE);
            story.world.operator.transfer(story.best());
            Turn holder = story.awaitTurn(LEASE);
            story.keeps(holder, LEASE / 2);
            story.best().stopNanos = LEASE / 2;
            target.applyStalledUntil = story.world.now() + LEASE * 8 / 5;
            story.world.operator.transfer(target);
            story.world.run(LEASE * 7 / 5);
            story.world.network.cut(story.best(), story.raftLeader(), story.world.now() + LEASE);
            holder.resign();

            story.await("a token", () -> story.view().defaultJob().getIntent().getToken() > 0, LEASE / 2);
            long reserved = story.view().defaultJob().getIntent().getToken();
            assertThat(holder.isDraining() && holder.isWorking()).isTrue();
            story.world.run(LEASE / 2);
            assertThat(story.world.turns).noneMatch(turn -> turn.token == reserved);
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
            losePass(story);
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

    private static void losePass(Story story) {
        story.await("the drain", story.first::isDraining, LEASE);
        story.world.network.cut(story.leader, story.best(), story.world.now() + LEASE / 50);
    }

    private static Turn passWhileEveryDiskStalls(Story story) {
        story.world.operator.transfer(story.best());
        story.await("the drain", story.first::isDraining, LEASE);
        story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 2 * LEASE);
        story.first.mark(42);
        return story.awaitTurn(LEASE / 100);
    }

    private static void assertAborted(Story story, Machine target) {
        assertThat(story.lastMove().getOutcome()).isEqualTo("aborted");
        assertThat(story.view().ranking()).last().isEqualTo(target.id);
    }
}
