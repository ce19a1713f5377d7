package io.evenkeel.internal.api;

import static io.evenkeel.Clusters.connect;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import io.evenkeel.JobHandle;
import io.evenkeel.LeadershipListener;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.util.Iterator;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Streams that ask for no repeats, so that each answer is one that a change has sent. */
class WatchLeaderTest {
    private static final LeadershipListener IDLE = new LeadershipListener() {};

    private final TestCluster cluster = TestCluster.start(3);
    private final ManagedChannel channel = connect(cluster, "n1");

    @AfterEach
    void stop() {
        channel.shutdownNow();
        cluster.close();
    }

    @Test
    void aJobIsFollowedFromBeforeItIsOfferedUntilItsNodeIsCutOff() {
        Iterator<LeaderInfo> relay = watch("relay");
        Iterator<LeaderInfo> other = watch("other");
        assertThat(relay.next())
                .isEqualTo(LeaderInfo.newBuilder().setNode("n1").setJob("relay").build());
        assertThat(other.next().hasLeader()).isFalse();

        JobHandle own = cluster.node("n1").listener("relay", IDLE);
        LeaderInfo first = next(relay, info -> info.getLeader().equals("n1"));
        cluster.node("n2").listener("relay", IDLE);
        own.close();
        LeaderInfo second = next(relay, info -> info.getLeader().equals("n2"));
        assertThat(second.getToken()).isGreaterThan(first.getToken());
        assertThat(second.getAddress()).isEqualTo(cluster.endpoint("n2"));

        cluster.node("n1").listener("other", IDLE);
        assertThat(other.next().getToken()).isGreaterThan(second.getToken());
        await().until(() -> cluster.node("n1").leadership("other").isPresent());

        // No entry reaches n1 any more, so only the passing of time can end these.
        cluster.cutOff("n1");
        next(relay, info -> !info.hasLeader());
        next(other, info -> !info.hasLeader());
    }

    @Test
    void aMalformedNameIsRefusedWithTheRule() {
        assertThatThrownBy(() -> watch("a b").next())
                .hasMessageContainingAll("INVALID_ARGUMENT", "'a b' cannot name a job");
        assertThatThrownBy(() -> LeaderServiceGrpc.newBlockingStub(channel)
                        .getLeader(GetLeaderRequest.newBuilder()
                                .setJob("x".repeat(5_000))
                                .build()))
                .hasMessageContainingAll("INVALID_ARGUMENT", "up to 63");
    }

    @Test
    void healthOfAnUnknownServiceIsRefusedButMayBeWatched() {
        HealthCheckRequest unknown =
                HealthCheckRequest.newBuilder().setService("nothing").build();
        assertThatThrownBy(() -> HealthGrpc.newBlockingStub(channel).check(unknown))
                .hasMessageContaining("NOT_FOUND");

        Iterator<HealthCheckResponse> watch =
                HealthGrpc.newBlockingStub(channel).watch(unknown);
        assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.SERVICE_UNKNOWN);
        cluster.stop("n1");
        assertThatThrownBy(watch::hasNext).hasMessageContaining("UNAVAILABLE");
    }

    private Iterator<LeaderInfo> watch(String job) {
        return LeaderServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(60, SECONDS)
                .watchLeader(WatchLeaderRequest.newBuilder().setJob(job).build());
    }

    private static LeaderInfo next(Iterator<LeaderInfo> answers, Predicate<LeaderInfo> wanted) {
        return Streams.stream(answers).filter(wanted).findFirst().orElseThrow();
    }
}
