package io.evenkeel.internal.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.MetricRegistryListener;
import io.evenkeel.internal.metrics.RecentLoad.Point;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HandoverStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeMetricsTest {
    private final MetricRegistry registry = new MetricRegistry();
    private ClusterStatus status = Statuses.leading().build();
    private final NodeMetrics metrics = new NodeMetrics("n1", registry, () -> status);

    @Test
    void scrapeCarriesEachFigureWithItsLabels() {
        assertThat(scrape())
                .contains(
                        "evenkeel_node_info{cluster_id=\"c0ffee\",id=\"n1\",mode=\"auto\",policy=\"steady\"} 1",
                        "evenkeel_is_leader 1.0",
                        "evenkeel_lease_remaining_seconds 1.5",
                        "evenkeel_token 1.798672000017E12",
                        "evenkeel_cluster_average 50.0",
                        "evenkeel_threshold 2.5",
                        "evenkeel_policy_figure{figure=\"leader_cost\"} 12.0",
                        "evenkeel_member_sample{member=\"n2\"} 31.0",
                        "evenkeel_member_average{member=\"n2\"} 30.0",
                        "evenkeel_member_qualified_cycles{member=\"n2\"} 2.0",
                        "evenkeel_member_figure{figure=\"account\",member=\"n2\"} 75.0",
                        "evenkeel_member_role{member=\"n3\",role=\"demoted\"} 1.0",
                        "evenkeel_member_role{member=\"n3\",role=\"leader\"} 0.0",
                        "evenkeel_moves_total{outcome=\"completed\",reason=\"load\"} 3.0",
                        "evenkeel_moves_total{outcome=\"completed\",reason=\"failover\"} 0.0",
                        "evenkeel_capacity_advice{action=\"hold\"} 1.0",
                        "evenkeel_capacity_level 55.0")
                .allMatch(line -> line.matches("(# (HELP|TYPE) )?evenkeel_.*"));
    }

    @Test
    void clusterAverageIsThereUnderAPolicyThatHasNone() {
        status = status.toBuilder()
                .clearFigures()
                .addMembers(Statuses.member("n4", "follower", 20))
                .build();

        assertThat(scrape()).contains("evenkeel_cluster_average 40.0");
    }

    @Test
    void unknownLoadIsNeverZero() {
        metrics.statusChanged();

        assertThat(scrape()).noneMatch(line -> line.matches("evenkeel_member_(sample|average).*n3.*"));
        assertThat(gauge("evenkeel.n1.member_sample.n3")).isNaN();
    }

    @Test
    void nodeOutsideAClusterClaimsNoCounts() {
        status = Statuses.unfounded().build();

        assertThat(scrape())
                .contains("evenkeel_healthy 0.0", "evenkeel_has_leader 0.0", "evenkeel_members 0.0")
                .noneMatch(line -> line.startsWith("evenkeel_moves"));
    }

    @Test
    void timesLandInTheirBucketsAndTimers() {
        metrics.commitTook(1_000_000);
        metrics.commitTook(4_000_000);
        metrics.gapWas(60_000_000_000L);

        assertThat(scrape())
                .contains(
                        "evenkeel_commit_latency_seconds_bucket{le=\"0.001\"} 1",
                        "evenkeel_commit_latency_seconds_bucket{le=\"0.0025\"} 1",
                        "evenkeel_commit_latency_seconds_bucket{le=\"0.005\"} 2",
                        "evenkeel_commit_latency_seconds_sum 0.005",
                        "evenkeel_gap_seconds_bucket{le=\"10.0\"} 0",
                        "evenkeel_gap_seconds_count 1");
        assertThat(registry.timer("evenkeel.n1.commit_latency").getSnapshot().getMax())
                .isEqualTo(4_000_000);
    }

    @Test
    void gaugeSeesALeaseEndBetweenCycles() {
        assertThat(gauge("evenkeel.n1.is_leader")).isOne();

        status = status.toBuilder().setLeaseRemainingMillis(0).build();

        assertThat(gauge("evenkeel.n1.is_leader")).isZero();
    }

    @Test
    void gaugesComeAndGoWithMembers() {
        metrics.statusChanged();
        assertThat(gauge("evenkeel.n1.member_average.n2")).isEqualTo(30);

        status = status.toBuilder()
                .setMembers(1, Statuses.member("n4", "follower", 12))
                .build();
        metrics.statusChanged();

        assertThat(gauge("evenkeel.n1.member_average.n4")).isEqualTo(12);
        assertThat(registry.getNames()).noneMatch(name -> name.contains("n2"));
    }

    @Test
    void closeRemovesThisNodesMetricsAndNoOthers() {
        registry.counter("evenkeel.n1.of_the_application");
        NodeMetrics neighbour = new NodeMetrics("n1.b", registry, () -> status);
        neighbour.statusChanged();
        metrics.statusChanged();

        metrics.close();
        metrics.statusChanged();
        assertThat(gauge("evenkeel.n1.b.member_average.n2")).isEqualTo(30);

        neighbour.close();
        assertThat(registry.getNames()).containsExactly("evenkeel.n1.of_the_application");
    }

    @Test
    void takenNameStaysWithItsOwner() {
        Counter theirs = registry.counter("evenkeel.n2.token");

        new NodeMetrics("n2", registry, () -> status).close();

        assertThat(registry.getMetrics()).containsEntry("evenkeel.n2.token", theirs);
    }

    @Test
    void listenerThatThrowsDoesNotReachTheNode() {
        registry.addListener(new MetricRegistryListener.Base() {
            @Override
            public void onGaugeRemoved(String name) {
                throw new IllegalStateException("broken reporter");
            }
        });

        metrics.close();

        assertThat(registry.getNames()).isEmpty();
    }

    @Test
    void scrapeShowsGraceAWaitingHandoverAndZerosForRareReasons() {
        status = Statuses.leading()
                .setGraceMillis(2_500)
                .setHandover(HandoverStatus.newBuilder().setAwaitsRun(true))
                .build();

        assertThat(scrape())
                .contains(
                        "evenkeel_grace_seconds 2.5",
                        "evenkeel_handover_awaits_run 1.0",
                        "evenkeel_moves_total{outcome=\"completed\",reason=\"storage_failed\"} 0.0",
                        "evenkeel_moves_total{outcome=\"completed\",reason=\"tokens_raised\"} 0.0");
    }

    @Test
    void recentLoadKeepsOnlyTheNewestPoints() {
        for (int second = 1; second <= 1_000; second++) {
            cycleAt(second * 1_000L);
        }

        assertThat(metrics.recentLoad().after(0)).hasSize(RecentLoad.MAX_POINTS);
        assertThat(metrics.recentLoad().after(998_000))
                .extracting(Point::timeMillis)
                .containsExactly(999_000L, 1_000_000L);
    }

    @Test
    void recentLoadHasEveryCycleAndStaysInOrderWhenTheClockStepsBack() {
        List.of(1_000L, 1_050L, 1_500L, 9_000L, 2_000L, 2_000L).forEach(this::cycleAt);

        assertThat(metrics.recentLoad().after(0))
                .extracting(Point::timeMillis)
                .containsExactly(1_000L, 1_050L, 1_500L, 2_000L);
    }

    private void cycleAt(long timeMillis) {
        metrics.recentLoad()
                .add(status.toBuilder().setCycleTimeMillis(timeMillis).build());
    }

    private List<String> scrape() {
        return new String(metrics.prometheusText(), UTF_8).lines().toList();
    }

    private double gauge(String name) {
        Gauge<?> gauge = registry.getGauges().get(name);
        return (Double) gauge.getValue();
    }
}
