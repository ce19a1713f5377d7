package io.evenkeel.cli.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.Invocation;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import org.junit.jupiter.api.Test;

class StatusFeedTest {
    @Test
    void recordingLeavesAFrozenEndpointAndResumesAfterItsLastRow() throws Exception {
        ClusterStatus.Builder status = ClusterStatus.newBuilder()
                .setLeader("n1")
                .addMembers(MemberStatus.newBuilder().setId("n1").setSample(10));
        Invocation recording;
        try (FakeAdmin first = new FakeAdmin("n1");
                FakeAdmin second = new FakeAdmin("n2")) {
            first.status = status.setCycle(100).build();
            second.status = status.build();
            recording = Invocation.start("watch", "--csv", "--endpoints", first.address() + "," + second.address());
            await().atMost(30, SECONDS).until(() -> recording.out().lines().count() == 2);

            first.frozen = true;
            second.status = status.setCycle(140).build();
            await().atMost(30, SECONDS).until(() -> recording.out().lines().count() == 42);
        }

        assertThat(recording.stop()).isZero();
        assertThat(recording.out().lines().skip(1)).allMatch(row -> row.endsWith(",10.00,0.00"));
    }
}
