package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.ROUND;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import io.evenkeel.proto.internal.AgedSample;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.PeerReply;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.version.UnsupportedEntryException;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The nodes here only say that they run a newer version, so its rise shows as the replicas' refusal to go on. */
class VersionStoriesTest {
    private static final long HOUR = 3_600 * SECOND;
    private static final UnknownFieldSet NEWER_FIELD = UnknownFieldSet.newBuilder()
            .addField(999, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();

    @Test
    void theVersionRisesAnHourAfterTheLastUpgradeAndNotWhileAMemberIsAway() {
        Story.tell(1, Map.of("policy.cycle", "10s"), story -> {
            story.world.machines.forEach(machine -> restart(story, machine, Versions.CURRENT + 1));
            story.world.run(HOUR - 4 * ROUND);
            Machine away = story.best();
            story.kill(away);
            story.world.run(10 * ROUND);
            assertThat(story.view().status().getVersion().getRisesInMillis()).isZero();

            restart(story, away, Versions.CURRENT);
            story.world.run(3 * ROUND);
            assertThat(story.view().status().getVersion().getHeldBackByList()).containsExactly(away.id);

            restart(story, away, Versions.CURRENT + 1);
            story.world.run(HOUR - 4 * ROUND);
            assertThatThrownBy(() -> story.world.run(9 * ROUND))
                    .isInstanceOf(UnsupportedEntryException.class)
                    .hasMessageContaining("the cluster is at version " + (Versions.CURRENT + 1));
        });
    }

    @Test
    void aProposalWithAnUnknownCommandOrFieldIsRefusedAndItsNeighbourIsNot() {
        Story.tell(story -> {
            RaiseTokens.Builder known = RaiseTokens.newBuilder().setFloor(1);
            List<Outcome> outcomes = new ArrayList<>();
            for (Command.Builder command : List.of(
                    Command.newBuilder().setUnknownFields(NEWER_FIELD),
                    Command.newBuilder().setRaiseTokens(known.clone().setUnknownFields(NEWER_FIELD)),
                    Command.newBuilder().setRaiseTokens(known))) {
                Proposal proposal = Proposal.newBuilder().addCommands(command).build();
                story.raftLeader().node.post(core -> core.submit(proposal, all -> outcomes.addAll(all.orElseThrow())));
            }
            story.keeps(story.first, LEASE);
            assertThat(outcomes)
                    .extracting(Outcome::getMessage)
                    .containsExactly(
                            "field 999 of Command is not in cluster version " + Versions.OLDEST,
                            "field 999 of RaiseTokens is not in cluster version " + Versions.OLDEST,
                            "");
        });
    }

    @Test
    void aSampleWithAnUnknownFieldStaysOutOfTheLog() {
        Story.tell(story -> {
            Machine sender = story.best();
            Sample.Builder sample =
                    Sample.newBuilder().setLoad(5).setSerial(1_000).setUnknownFields(NEWER_FIELD);
            PeerRequest request = PeerRequest.newBuilder()
                    .setReport(Report.newBuilder()
                            .setProcess(sender.node.process)
                            .addSamples(AgedSample.newBuilder().setSample(sample)))
                    .build();
            List<PeerReply> replies = new ArrayList<>();
            story.raftLeader().node.post(core -> core.requested(sender.peer, request, replies::add));
            story.keeps(story.first, 2 * ROUND);
            assertThat(replies).singleElement().matches(reply -> !reply.hasReceipt());
        });
    }

    @Test
    void aFollowerThatDiffersFromTheMajorityStopsAndNobodyElseNotices() {
        withOwnStates(story -> {
            story.best().node.replica.spoil(1);
            story.keeps(story.first, 2 * ROUND);
            assertThat(stopped(story)).containsExactly(story.best());
        });
    }

    @Test
    void aLeaderAndAFollowerThatAgreeWithEachOtherStopAndTheSoundMajorityGoesOn() {
        withOwnStates(story -> {
            story.leader.node.replica.spoil(1);
            story.best().node.replica.spoil(1);
            story.world.run(3 * ROUND);
            assertThat(stopped(story)).containsExactlyInAnyOrder(story.leader, story.best());
            assertThat(story.world.leader()).isNotNull();
        });
    }

    @Test
    void nobodyStopsWhileNoMajorityAgrees() {
        withOwnStates(story -> {
            story.followers.get(0).node.replica.spoil(1);
            story.followers.get(1).node.replica.spoil(1);
            story.followers.get(2).node.replica.spoil(2);
            story.keeps(story.first, 3 * ROUND);
            assertThat(stopped(story)).isEmpty();
            assertThat(story.leader.node.warning())
                    .hasValueSatisfying(text -> assertThat(text).contains("differs from that of", story.best().id));
        });
    }

    private static void withOwnStates(Consumer<Story> story) {
        for (long i = 0; i < 4; i++) {
            Story.tell(i * World.SEEDS_PER_OWN_STATES, Map.of(), story);
        }
    }

    private static List<Machine> stopped(Story story) {
        return story.world.machines.stream()
                .filter(machine -> machine.node == null)
                .toList();
    }

    private static void restart(Story story, Machine machine, int newestVersion) {
        story.kill(machine);
        machine.newestVersion = newestVersion;
        story.world.start(machine);
        story.world.run(3 * LEASE);
    }
}
