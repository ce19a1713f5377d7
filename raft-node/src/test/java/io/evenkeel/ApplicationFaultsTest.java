package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.othersThan;
import static io.evenkeel.Clusters.startOf;
import static io.evenkeel.Clusters.status;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The application misbehaves, and the cluster does not. */
class ApplicationFaultsTest {
    private final CountDownLatch stuck = new CountDownLatch(1);

    private static TestCluster start(BiConsumer<String, Evenkeel.Builder> more) {
        return TestCluster.start(3, (id, node) -> more.accept(id, node.set("failover-timeout", "2s")));
    }

    private static MemberStatus member(TestCluster cluster, String id) {
        return status(cluster, id).getMembersList().stream()
                .filter(member -> member.getId().equals(id))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aCallbackThatBlocksDoesNotCostTheLease() {
        LeadershipListener blocks = new LeadershipListener() {
            @Override
            public void onElected(Leadership leadership) throws InterruptedException {
                stuck.await();
            }
        };
        try (TestCluster cluster = start((id, node) -> node.listener(blocks))) {
            Leader leader = cluster.awaitLeader();
            awaitCycles(cluster, leader.id(), 30);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);
            stuck.countDown();
        }
    }

    @Test
    void anOnElectedThatThrowsResignsAndItsNodeIsPassedOver() {
        AtomicReference<String> failed = new AtomicReference<>();
        try (TestCluster cluster = start((id, node) -> node.listener(new LeadershipListener() {
            @Override
            public void onElected(Leadership leadership) {
                if (failed.compareAndSet(null, id)) {
                    throw new IllegalStateException("no database");
                }
            }
        }))) {
            eventually()
                    .until(() ->
                            failed.get() != null && !cluster.awaitLeader().id().equals(failed.get()));
            HistoryRecord record = startOf(cluster, cluster.awaitLeader());
            assertThat(record.getReason()).isEqualTo("work_failed");
            assertThat(record.getExplanation()).contains("no database");
            assertThat(member(cluster, failed.get()).getRole()).isEqualTo("demoted");
        }
    }

    @Test
    void aDrainThatOverrunsIsNeverReleasedAndItsNodeTakesNoTurnUntilTheWorkEnds() {
        LeaderWork deaf = leadership -> Uninterruptibles.awaitUninterruptibly(stuck);
        try (TestCluster cluster = start((id, node) -> node.whileLeader(deaf).set("drain-timeout", "200ms"))) {
            Leader first = cluster.awaitLeader();
            cluster.node(first.id()).leadership().orElseThrow().resign();

            assertThat(startOf(cluster, cluster.awaitLeaderAfter(first)).getOutcome())
                    .isEqualTo("expired");
            eventually().until(() -> member(cluster, first.id()).getWhy().contains("still running"));
            stuck.countDown();
            eventually().until(() -> !member(cluster, first.id()).getWhy().contains("still running"));
        }
    }

    @Test
    void eligibleWhenThatIsFalseStuckOrThrowingEndsTheTurnWhateverTheLoad() {
        Map<String, BooleanSupplier> checks = new ConcurrentHashMap<>();
        Deque<BooleanSupplier> faults = new ArrayDeque<>(List.of(
                () -> false,
                () -> {
                    throw new IllegalStateException("hung");
                },
                () -> Uninterruptibles.awaitUninterruptibly(stuck, Duration.ofMinutes(2))));
        try (TestCluster cluster = start((id, node) ->
                node.eligibleWhen(() -> checks.getOrDefault(id, () -> true).getAsBoolean()))) {
            Leader leader = cluster.awaitLeader();
            while (faults.size() > 1) {
                checks.put(leader.id(), faults.pop());
                leader = cluster.awaitLeaderAfter(leader);
                assertThat(startOf(cluster, leader).getReason()).isEqualTo("ineligible");
            }
            checks.put(leader.id(), faults.pop());
            eventually()
                    .until(() -> status(cluster, "n1").getReason().equals("no_eligible_node")
                            && !status(cluster, "n1").hasLeader());

            stuck.countDown();
            assertThat(cluster.awaitLeaderAfter(leader).id()).isEqualTo(leader.id());
        }
    }

    @Test
    void aClusterWithNoLoadFiguresHasALeaderAndSaysWhyTheyAreMissing() {
        Map<String, LoadSource> sources = Map.of("n1", () -> Double.NaN, "n2", () -> 250, "n3", () -> {
            throw new IOException("no sensor");
        });
        try (TestCluster cluster = start((id, node) -> node.load(sources.get(id)))) {
            cluster.awaitLeader();
            eventually()
                    .untilAsserted(() -> assertThat(status(cluster, "n1").getMembersList())
                            .noneMatch(MemberStatus::hasAverage)
                            .extracting(MemberStatus::getSampleProblem)
                            .satisfiesExactly(
                                    problem -> assertThat(problem).contains("NaN"),
                                    problem -> assertThat(problem).contains("250"),
                                    problem -> assertThat(problem).contains("no sensor")));
        }
    }

    @Test
    void aNodeClosedFromItsOwnWorkStillHandsOver() {
        CompletableFuture<Evenkeel> toClose = new CompletableFuture<>();
        AtomicBoolean first = new AtomicBoolean(true);
        LeaderWork work = leadership -> {
            if (first.getAndSet(false)) {
                toClose.get().close();
            }
            stuck.await();
        };
        try (TestCluster cluster = start((id, node) -> node.whileLeader(work))) {
            Leader leader = cluster.awaitLeader();
            String other = othersThan(cluster, leader.id()).get(0);
            toClose.complete(cluster.node(leader.id()));

            eventually().until(() -> Clusters.history(cluster, other).size() == 2);
            assertThat(Clusters.history(cluster, other).get(1))
                    .returns("shutdown", HistoryRecord::getReason)
                    .returns("completed", HistoryRecord::getOutcome);
        }
    }

    @Test
    void whenEveryNodeIsHotNothingMovesAndEveryListenerIsToldToScaleOut() {
        Map<String, CapacityAdvice> heard = new ConcurrentHashMap<>();
        try (TestCluster cluster = start((id, node) -> node.load(() -> 90)
                .set("policy.capacity.warm-up", "1s")
                .set("policy.capacity.window", "1s")
                .listener(new LeadershipListener() {
                    @Override
                    public void onCapacityAdvice(CapacityAdvice advice) {
                        heard.put(id, advice);
                    }
                }))) {
            Leader leader = cluster.awaitLeader();
            eventually()
                    .until(() -> heard.values().stream()
                                    .filter(advice -> advice.action() == CapacityAdvice.Action.SCALE_OUT)
                                    .count()
                            == 3);
            assertThat(heard.get("n1").recommendedNodes()).isGreaterThan(3);
            assertThat(cluster.awaitLeader()).isEqualTo(leader);
        }
    }
}
