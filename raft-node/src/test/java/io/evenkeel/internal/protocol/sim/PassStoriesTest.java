package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Pass;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Release;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassStoriesTest {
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
            Turn holder = holderThatIsNotRaftLeader(story);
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
    void targetThatDiesDuringTheDrainIsNotPassedTheJob() {
        Story.tell(story -> {
            Turn holder = holderThatIsNotRaftLeader(story);
            Machine target = story.followers.get(1);
            holder.node.machine.stopNanos = LEASE / 2;
            story.world.operator.transfer(target);
            story.await("the drain", holder::isDraining, LEASE);
            story.kill(target);
            assertThat(story.awaitTurn(2 * LEASE).beganNanos - holder.validUntil())
                    .isLessThan(LEASE / 10);
        });
    }

    @Test
    void targetThatCannotSeeItsGrantForAStalledDiskLetsItsSessionExpire() {
        for (boolean holderDies : new boolean[] {true, false}) {
            Story.tell(story -> {
                story.world.operator.transfer(story.best());
                losePass(story);
                story.best().diskStalledUntil = FOR_EVER;
                if (holderDies) {
                    story.kill(story.leader);
                }
                Turn next = story.awaitTurn(story.leader.timing.stallNanos() + 3 * LEASE);
                assertThat(next.node.machine).isNotSameAs(story.best());
            });
        }
    }

    @Test
    void successorThatEndsItsTurnOutOfTheRaftLeadersReachLetsItsSessionExpire() {
        Story.tell(story -> {
            Turn holder = holderThatIsNotRaftLeader(story);
            Machine target = story.followers.get(1);
            story.world.operator.transfer(target);
            story.await("the drain", holder::isDraining, LEASE);
            story.world.network.cut(target, story.raftLeader(), FOR_EVER);
            story.world.network.cut(story.raftLeader(), target, FOR_EVER);
            Turn next = story.awaitTurn(LEASE / 10);
            story.keeps(next, LEASE / 2);
            next.fail();
            story.awaitTurn(2 * LEASE);
        });
    }

    private static Turn holderThatIsNotRaftLeader(Story story) {
        story.world.delayTransfers(100, 20 * LEASE);
        story.world.operator.transfer(story.best());
        Turn holder = story.awaitTurn(LEASE);
        story.keeps(holder, LEASE / 2);
        return holder;
    }

    private static Turn passWhileEveryDiskStalls(Story story) {
        story.world.operator.transfer(story.best());
        story.await("the drain", story.first::isDraining, LEASE);
        story.world.machines.forEach(machine -> machine.diskStalledUntil = story.world.now() + 2 * LEASE);
        story.first.mark(42);
        return story.awaitTurn(LEASE / 100);
    }

    static void losePass(Story story) {
        story.await("the drain", story.first::isDraining, LEASE);
        story.world.network.cut(story.leader, story.best(), story.world.now() + LEASE / 50);
    }
}
