package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.client.internal.Address;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MoveCount;
import java.net.ConnectException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartTest extends RealCluster {
    RestartTest() {
        super(3);
    }

    @Test
    void allNodesKilledAtOnceComeBackAsTheSameClusterWithALargerToken() throws Exception {
        Event write = waits.calm();
        ClusterStatus before = statusOf(write.source());

        cluster.kill(cluster.members());
        cluster.start(cluster.members());

        ClusterStatus after = statusOf(waits.calm().source());
        assertThat(after.getCluster()).isEqualTo(before.getCluster());
        assertThat(after.getCycle()).isGreaterThanOrEqualTo(before.getCycle());
        assertThat(after.getToken()).isGreaterThan(before.getToken());
    }

    @Test
    void peersFindAMemberWhoseNameResolvesToANewAddressWithoutARestart() throws Exception {
        Event write = waits.calm();
        String moved = followersOf(write).get(0);
        Address old = cluster.network().seenBy(write.source(), moved);

        cluster.kill(List.of(moved));
        cluster.network().move(moved);
        cluster.start(List.of(moved));

        // Calm needs the moved node to hear heartbeats, which reach it only over connections that its peers dial.
        waits.calm();
        assertThat(cluster.network().seenBy(write.source(), moved)).isNotEqualTo(old);
        assertThat(cluster.admin(moved, Waits.PATIENCE).transfer(moved).getTo()).isEqualTo(moved);
    }

    @Test
    void sigtermDrainsAndHandsOverInsteadOfLeavingTheLeaseToRunOut() throws Exception {
        Event write = waits.calm();
        long before = completed("shutdown", write.source());

        cluster.terminate(write.source());
        waits.event("the drain", write.nanos(), event -> event.is(Kind.DRAINING, write.source()));
        long after = completed("shutdown", waits.successorTo(write).source());
        cluster.start(List.of(write.source()));

        assertThat(after).isEqualTo(before + 1);
    }

    /** The network carries the Raft port alone, so this holds in every other test too. */
    @Test
    void handoverAndFailoverWorkWithTheApiPortBlockedBetweenNodes() throws Exception {
        Event first = waits.calm();
        for (String follower : followersOf(first)) {
            Address api = cluster.network().seenBy(follower, first.source());
            assertThatThrownBy(() -> new Socket(api.host(), api.port()).close()).isInstanceOf(ConnectException.class);
        }

        cluster.admin(first.source(), Waits.PATIENCE).transfer("");
        Event second = waits.successorTo(first);
        cluster.process(second.source()).signal(Signal.STOP);
        Event third = waits.successorTo(second);
        cluster.process(second.source()).signal(Signal.CONT);

        assertThat(third.token()).isGreaterThan(first.token() + 1);
    }

    private long completed(String reason, String via) {
        return statusOf(via).getMovesList().stream()
                .filter(moves ->
                        moves.getReason().equals(reason) && moves.getOutcome().equals("completed"))
                .mapToLong(MoveCount::getCount)
                .sum();
    }
}
