package io.evenkeel.internal.api;

import static io.evenkeel.Clusters.admin;
import static io.evenkeel.Clusters.awaitCycles;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchStatusTest {
    private static final int CYCLES = 30;

    @AutoClose
    private final TestCluster cluster = TestCluster.start(3);

    @Test
    void everyCycleOfAQuietClusterComesOnceAndAnyNodeCanGiveItAgain() {
        cluster.awaitLeader();
        awaitCycles(cluster, "n1", 10);

        List<ClusterStatus> live = watch("n1", GetStatusRequest.newBuilder(), CYCLES);
        long first = live.get(0).getCycle();

        List<ClusterStatus> again = watch("n2", GetStatusRequest.newBuilder().setAfterCycle(first - 1), CYCLES);

        assertThat(live)
                .extracting(ClusterStatus::getCycle)
                .isEqualTo(LongStream.range(first, first + CYCLES).boxed().toList());
        assertThat(live).extracting(ClusterStatus::getDigest).doesNotHaveDuplicates();
        assertThat(again)
                .extracting(ClusterStatus::getDigest)
                .isEqualTo(live.stream().map(ClusterStatus::getDigest).toList());
        assertThat(again)
                .allMatch(status -> status.getNode().equals("n2")
                        && status.getCluster().equals(live.get(0).getCluster()));
    }

    @Test
    void presentStatusIsRepeatedOnRequestThoughNoCycleComes() {
        cluster.awaitLeader();
        cluster.cutOff("n1");

        List<ClusterStatus> repeats = watch(
                "n1",
                GetStatusRequest.newBuilder().setAfterCycle(Long.MAX_VALUE).setRepeatMillis(1),
                3);

        assertThat(repeats).extracting(ClusterStatus::getNode).containsExactly("n1", "n1", "n1");
    }

    private List<ClusterStatus> watch(String id, GetStatusRequest.Builder request, int count) {
        return admin(
                cluster,
                id,
                stub -> Streams.stream(stub.watchStatus(request.build()))
                        .limit(count)
                        .toList());
    }
}
