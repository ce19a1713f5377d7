package io.evenkeel.state;

import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.placement.Lookahead;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SheddingTest {
    @ParameterizedTest(name = "{0} beside {1}")
    @CsvSource({"100, 5", "95, 20", "95, 48", "80, 40", "70, 10"})
    void nodeThatIsHotFromOutsideShedsThirtyJobsWithinTwentyCycles(double hot, double others) {
        JobCluster cluster = JobCluster.settled(3, 90);
        Arrays.fill(cluster.background, others);
        cluster.run(200);
        cluster.background[1] = hot;
        cluster.run(18);

        assertThat(cluster.counts()).containsExactly(45, 0, 45);
        cluster.background[1] = others;
        cluster.run(300);
        assertThat(cluster.moves).isEqualTo(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {Reasons.RESIGNED, Reasons.WORK_FAILED})
    void jobThatKeepsEndingAndComingBackKeepsNoOtherOnAHotNode(String ending) {
        JobCluster cluster = JobCluster.settled(3, 90);
        cluster.log.offer("n2", "brief");
        cluster.place();
        cluster.background[1] = 95;
        for (int run = 0; run < 9; run++) {
            accepted(cluster.intend(cluster.job("brief"), "", ending));
            cluster.run(2);
        }

        assertThat(cluster.counts()).containsExactly(45, 1, 45);
    }

    @Test
    void heatThatGoesFromNodeToNodeIsLeftEachTime() {
        JobCluster cluster = JobCluster.settled(3, 90);
        for (int turn = 0; turn < 6; turn++) {
            Arrays.fill(cluster.background, 15);
            cluster.background[turn % 3] = 95;
            cluster.run(20);
            assertThat(cluster.counts().get(turn % 3)).as("turn %d", turn).isZero();
        }
    }

    @Test
    void nodeThatIsHotFromItsJobsShedsOnlyTheOneThatHelpsMost() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.costs.putAll(Map.of("job-0", 30.0, "job-3", 25.0, "job-6", 2.0, "job-9", 2.0));
        List<String> heavy = List.of("job-0", "job-3");
        cluster.costs.keySet().forEach(job -> moveTo(cluster, job, "n1"));
        cluster.log.set("policy.operator-hold", "0s");
        cluster.moves = 0;
        cluster.run(300);

        assertThat(cluster.moves).isEqualTo(1);
        assertThat(cluster.records(Reasons.LOAD).get(0).getJobs(0)).isIn(heavy);
        assertThat(cluster.reason("job-6")).isEqualTo("leader_has_room");
    }

    @ParameterizedTest(name = "at {0}, give or take {1}")
    @CsvSource({"20, 15", "40, 5", "80, 0", "80, 10", "100, 0"})
    void quietOrEvenlyHotClusterMovesNothing(double level, double noise) {
        JobCluster cluster = new JobCluster(5);
        Arrays.fill(cluster.background, level);
        cluster.ids().forEach(id -> cluster.log.offer(id, JobCluster.names(50)));
        Random random = new Random(1);
        for (int cycle = 0; cycle < 1_000; cycle++) {
            Arrays.setAll(cluster.background, node -> level + noise * (2 * random.nextDouble() - 1));
            cluster.run(1);
        }

        assertThat(cluster.moves).isZero();
        assertThat(cluster.reason("job-0")).isEqualTo(level < 50 ? "leader_has_room" : "leader_is_best");
    }

    @Test
    void shortSpikeMovesNothingHoweverManyJobsBearIt() {
        JobCluster cluster = JobCluster.settled(3, 300);
        cluster.background[1] = 100;
        cluster.run(3);
        assertThat(cluster.log
                        .view()
                        .jobStatus(cluster.on("n2").get(0).getName())
                        .getReason())
                .isEqualTo("not_yet_worth_it");
        cluster.background[1] = 10;
        cluster.run(100);

        assertThat(cluster.moves).isZero();
    }

    @ParameterizedTest(name = "{0} jobs")
    @ValueSource(ints = {1, 3, 12, 30})
    void unmeasuredJobThatHeatsAnyNodeIsNotPassedRound(int jobs) {
        JobCluster cluster = JobCluster.settled(3, jobs);
        cluster.measured = false;
        cluster.costs.put("job-0", 65.0);
        cluster.run(600);
        int moves = cluster.moves;
        cluster.run(2_000);

        assertThat(cluster.moves).isEqualTo(moves).isLessThanOrEqualTo(jobs + 3);
        assertThat(cluster.on(cluster.job("job-0").getHolder())).hasSize(1);
    }

    @Test
    void operatorsTransferStandsForItsHoldWhileOtherJobsLeave() {
        JobCluster cluster = JobCluster.settled(3, 12);
        moveTo(cluster, "job-0", "n2");
        cluster.background[1] = 95;
        cluster.run(290);
        assertThat(cluster.on("n2")).extracting(JobState::getName).containsExactly("job-0");
        assertThat(cluster.reason("job-0")).isEqualTo("operator_hold");

        cluster.run(30);
        assertThat(cluster.on("n2")).isEmpty();
    }

    @Test
    void adviceGoesOnRecordOnceAndMovesNothing() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.log.advise(true);
        cluster.background[1] = 95;
        cluster.run(300);

        JobStatus status = cluster.log.view().jobStatus(cluster.on("n2").get(0).getName());
        assertThat(status.getReason()).isEqualTo("advised");
        assertThat(status.getRecommended()).isIn("n1", "n3");
        assertThat(cluster.moves).isZero();
        assertThat(cluster.records(Reasons.LOAD))
                .allMatch(record -> record.getOutcome().equals("advised"))
                .flatExtracting(HistoryRecord::getJobsList)
                .hasSize(4)
                .doesNotHaveDuplicates();

        cluster.log.advise(false);
        cluster.run(10);
        assertThat(cluster.on("n2")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"threshold", "score"})
    void otherPoliciesDecideTheDefaultJobAlone(String policy) {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.log.set("policy.name", policy);
        cluster.background[0] = 45;
        cluster.run(100);
        assertThat(cluster.log.job().getHolder()).isNotEqualTo("n1");
        assertThat(cluster.moves).isZero();

        cluster.background[0] = 95;
        cluster.run(20);
        assertThat(cluster.on("n1")).isEmpty();
    }

    @Test
    void lookaheadLetsQuietCyclesWaitAndNoneThatMovesAJob() {
        JobCluster cluster = JobCluster.settled(3, 30);
        cluster.background[1] = 53;
        cluster.run(3);
        int waited = 0;
        while (cluster.moves == 0) {
            boolean urgent = new Lookahead(cluster.log.view().lookahead())
                    .isUrgentAfter(Cycle.newBuilder().setElapsedMillis(1_000).addAllSamples(cluster.samples()));
            cluster.run(1);
            assertThat(urgent || cluster.moves == 0).isTrue();
            assertThat(cluster.log.view().cycle()).isLessThan(1_000);
            waited += urgent ? 0 : 1;
        }
        assertThat(waited).isGreaterThan(10);
    }

    @Test
    void onlyItsHolderSaysWhatAJobCosts() {
        JobCluster cluster = JobCluster.settled(2, 1);
        cluster.log.cycle(
                Log.sample("n1", 10).toBuilder().putJobCosts("job-0", 3).build(),
                Log.sample("n2", 10).toBuilder().putJobCosts("job-0", 9).build());
        cluster.log.cycle(Log.sample("n1", 10).toBuilder()
                .putJobCosts("job-0", Double.NaN)
                .build());

        assertThat(cluster.log.view().jobStatus("job-0").getCost()).isEqualTo(3);
    }

    private static void moveTo(JobCluster cluster, String job, String node) {
        if (!cluster.job(job).getHolder().equals(node)) {
            accepted(cluster.intend(cluster.job(job), node, Reasons.OPERATOR));
            cluster.handOver();
        }
    }
}
