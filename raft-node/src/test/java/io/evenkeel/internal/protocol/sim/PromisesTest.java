package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.Route;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.session.Promises;
import io.evenkeel.proto.internal.Extend;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Withdraw;
import io.evenkeel.state.ClusterState;
import org.junit.jupiter.api.Test;

class PromisesTest {
    private final Timing timing = Story.timing(LEASE);
    private final Promises promises = new Promises();

    @Test
    void lateRequestForAnEarlierStampDoesNotUndoAWithdrawal() {
        promises.forgetEnded(at(0));
        Withdraw.Builder withdraw = Withdraw.newBuilder().setSession(1).setLengthMillis(LEASE / 1_000_000);
        assertThat(promises.withdraw(at(LEASE), withdraw.setStamp(9).build()).getWaitMicros())
                .isZero();
        promises.withdraw(at(LEASE), withdraw.setStamp(5).build());

        Extend.Builder extend = Extend.newBuilder().setSession(1);
        assertThat(promises.extend(at(LEASE), extend.setStamp(9).build()).getConfirmed())
                .isFalse();
        assertThat(promises.extend(at(LEASE), extend.setStamp(10).build()).getConfirmed())
                .isTrue();
    }

    @Test
    void shortPromiseDoesNotCutALongerOneShort() {
        promises.forgetEnded(at(0));
        long leaseMillis = LEASE / 1_000_000;
        Extend.Builder extend = Extend.newBuilder().setSession(1).setStamp(9);
        promises.extend(at(0), extend.setLengthMillis(5 * leaseMillis).build());
        promises.extend(at(LEASE), extend.setLengthMillis(leaseMillis).build());

        Withdraw withdraw = Withdraw.newBuilder()
                .setSession(1)
                .setStamp(9)
                .setLengthMillis(leaseMillis)
                .build();
        assertThat(promises.withdraw(at(5 * LEASE - 1), withdraw).getWaitMicros())
                .isPositive();
        assertThat(promises.withdraw(at(5 * LEASE), withdraw).getWaitMicros()).isZero();
    }

    private Step at(long now) {
        Self self = Self.of(Peer.getDefaultInstance(), 1, Profile.newBuilder(), timing);
        return new Step(
                self,
                now,
                new ClusterState().view(),
                RaftView.following(0, null),
                new Route(),
                new ReplicaLag(timing),
                new NoActions());
    }
}
