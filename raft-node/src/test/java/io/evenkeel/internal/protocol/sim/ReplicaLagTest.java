package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.Route;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterState;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplicaLagTest {
    private final Timing timing = Story.timing(LEASE);
    private final ReplicaLag lag = new ReplicaLag(timing);

    @Test
    void raftLeaderThatWasSeenAMomentBehindItsFollowersIsNotStalledByAQuietLog() {
        step(0, true);
        step(LEASE / 100, false);

        assertThat(lag.holdsRaftUp(timing.stallNanos())).isFalse();
    }

    private void step(long now, boolean ownDiskLags) {
        Self self = Self.of(Peer.getDefaultInstance(), 1, Profile.newBuilder(), timing);
        RaftView raft = new RaftView(1, "", true, Set.of(), List.of(), ownDiskLags);
        lag.step(new Step(self, now, new ClusterState().view(), raft, new Route(), lag, new NoActions()));
    }
}
