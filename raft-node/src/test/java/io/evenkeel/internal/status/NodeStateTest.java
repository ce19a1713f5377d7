package io.evenkeel.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.SessionLease;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.job.Jobs;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** n2 has been passed the default job, which its replica still shows as n1's. */
class NodeStateTest {
    private static final long LOGGED = 1_000;
    private static final long PASSED = LOGGED + 1;

    private final ClusterState replica = ClusterState.withoutDigest();

    @BeforeEach
    void grantToTheOldHolder() {
        Peer holder = Peer.newBuilder()
                .setId("n1")
                .setIncarnation("a")
                .setAddress("127.0.0.1:7400")
                .build();
        Offer.Builder offer = Offer.newBuilder()
                .setNode("n1")
                .setProcess(1)
                .setSerial(1)
                .addOffered(JobOffer.newBuilder().setJob(Jobs.DEFAULT));
        replica.apply(
                1,
                Entry.newBuilder()
                        .setWallMillis(LOGGED)
                        .addCommands(Command.newBuilder()
                                .setSetMembers(SetMembers.newBuilder().addMembers(holder)))
                        .addCommands(Command.newBuilder()
                                .setDeclare(Declare.newBuilder()
                                        .setPeer(holder)
                                        .setProfile(Profile.newBuilder().setProcess(1))))
                        .addCommands(Command.newBuilder().setOffer(offer))
                        .addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()))
                        .build());
        assertThat(replica.defaultJob().getToken()).isEqualTo(LOGGED);
    }

    @Test
    void everyAnswerNamesTheSuccessorWhileItLeads() {
        Lease lease = new Lease(Jobs.DEFAULT, PASSED, OptionalLong.empty(), 0, new SessionLease(100));
        assertAnswers(Map.of(Jobs.DEFAULT, lease), "n2");
    }

    @Test
    void noAnswerGoesBackToThePredecessorWhenTheTurnEndsFirst() {
        assertAnswers(Map.of(), "");
    }

    private void assertAnswers(Map<String, Lease> leases, String leader) {
        Map<Long, Sighting> sightings = Map.of(replica.defaultJob().getSession(), new Sighting(0, 100, 0));
        NodeState state = new NodeState(
                "n2", new Timing(100, 0, 0, 1_000), replica.view(), leases, PASSED, sightings, 0L, null, null);
        JobStatus job = new JobSearch(state, 1)
                .find(GetJobsRequest.getDefaultInstance())
                .getJobs(0);

        assertThat(List.of(
                        state.leader(Jobs.DEFAULT, 1).getLeader(),
                        state.status(1).getLeader(),
                        job.getLeader()))
                .containsOnly(leader);
        assertThat(List.of(
                        state.leader(Jobs.DEFAULT, 1).getToken(),
                        state.status(1).getToken(),
                        job.getToken()))
                .containsOnly(PASSED);
    }
}
