package io.evenkeel.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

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
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterState;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** As a bystander sees n1, which holds a thousand jobs. */
class LeaderChangesTest {
    private static final Peer HOLDER = Peer.newBuilder()
            .setId("n1")
            .setIncarnation("a")
            .setAddress("127.0.0.1:7400")
            .build();
    private static final List<String> JOBS =
            IntStream.range(0, 1_000).mapToObj(i -> "job-" + i).toList();

    private final ClusterState state = ClusterState.withoutDigest();
    private long index;
    private LeaderChanges changes;

    @BeforeEach
    void grantAll() {
        Offer.Builder offer = Offer.newBuilder().setNode("n1").setProcess(1).setSerial(1);
        JOBS.forEach(job -> offer.addOffered(JobOffer.newBuilder().setJob(job)));
        apply(Command.newBuilder().setSetMembers(SetMembers.newBuilder().addMembers(HOLDER)));
        declare("");
        apply(Command.newBuilder().setOffer(offer));
        apply(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        changes = new LeaderChanges(seenUntil(100), 0);
        assertThat(seenUntil(100).leader("job-7", 0).getLeader()).isEqualTo("n1");
    }

    @Test
    void aChangeOfOneJobConcernsNoOther() {
        apply(Command.newBuilder()
                .setRelease(Release.newBuilder()
                        .setNode("n1")
                        .setProcess(1)
                        .setJob("job-7")
                        .setToken(state.view().jobs().get("job-7").getToken())));

        assertThat(changedAt(10, 100)).containsExactly("job-7");
        assertThat(changedAt(20, 100)).isEmpty();
    }

    @Test
    void anExtensionConcernsNobodyAndALapseAllOfTheHoldersJobsOnce() {
        assertThat(changedAt(50, 150)).isEmpty();
        assertThat(changedAt(150, 150)).isEqualTo(JOBS);
        assertThat(changedAt(160, 150)).isEmpty();
        assertThat(changedAt(170, 270)).isEqualTo(JOBS);
    }

    @Test
    void aLapseThatEndedUnnoticedCountsSinceAWatcherMayHaveBeenToldOfIt() {
        assertThat(changedAt(110, 210)).isEqualTo(JOBS);
    }

    @Test
    void aNewAddressIsNews() {
        declare("127.0.0.1:8080");

        assertThat(changedAt(10, 100)).isEqualTo(JOBS);
    }

    private List<String> changedAt(long now, long knownUntil) {
        return JOBS.stream().filter(changes.until(seenUntil(knownUntil), now)).toList();
    }

    private NodeState seenUntil(long nanos) {
        Map<Long, Sighting> sightings =
                Map.of(state.view().jobs().get("job-0").getSession(), new Sighting(0, nanos, 0));
        return new NodeState("n2", new Timing(100, 0, 0, 1_000), state.view(), Map.of(), 0, sightings, 0L, null, null);
    }

    private void declare(String appAddress) {
        Profile.Builder profile = Profile.newBuilder().setProcess(1).setAppAddress(appAddress);
        apply(Command.newBuilder()
                .setDeclare(Declare.newBuilder().setPeer(HOLDER).setProfile(profile)));
    }

    private void apply(Command.Builder command) {
        state.apply(
                ++index,
                Entry.newBuilder().setWallMillis(1).addCommands(command).build());
    }
}
