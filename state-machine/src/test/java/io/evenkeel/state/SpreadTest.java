package io.evenkeel.state;

import static io.evenkeel.state.JobCluster.names;
import static io.evenkeel.state.Log.accepted;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import java.util.List;
import java.util.Map;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadTest {
    @Test
    void nodesThatStartSecondsApartEndEvenAndNoJobMovesTwice() {
        JobCluster cluster = new JobCluster(5);
        for (String id : cluster.ids()) {
            cluster.log.offer(id, names(100));
            cluster.run(3);
        }
        cluster.run(200);

        assertThat(cluster.counts()).containsOnly(20);
        assertThat(cluster.moves).isEqualTo(80);
        assertThat(cluster.records(Reasons.BALANCE)).hasSize(1);
    }

    @Test
    void joiningNodeTakesItsShareByCostInTheFewestMoves() {
        JobCluster cluster = new JobCluster(2);
        cluster.costs.putAll(Map.of("job-0", 4.0, "job-1", 4.0, "job-2", 12.0, "job-3", 4.0));
        cluster.log.offer("n1", names(4));
        cluster.run(20);
        cluster.log.offer("n2", names(4));
        cluster.run(100);

        assertThat(cluster.on("n2")).extracting(JobState::getName).containsExactly("job-2");
        assertThat(cluster.moves).isEqualTo(1);
    }

    @Test
    void rollingRestartMovesEachJobTwice() {
        JobCluster cluster = JobCluster.settled(3, 90);
        for (String id : cluster.ids()) {
            cluster.shutDown(id);
            cluster.run(4);
            cluster.restart(id);
            cluster.run(7);
            assertThat(cluster.counts()).containsOnly(30);
        }

        assertThat(cluster.moves).isEqualTo(180);
        assertThat(cluster.records(Reasons.SHUTDOWN))
                .extracting(HistoryRecord::getJobCount)
                .containsExactly(30, 30, 30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"killed", "shut down", "drained"})
    void nodesJobsArePlacedAtOnceLargestFirst(String how) {
        JobCluster cluster = new JobCluster(3);
        cluster.costs.putAll(Map.of("job-0", 5.0, "job-1", 5.0, "job-2", 5.0, "job-3", 15.0));
        cluster.log.offer("n3", names(4));
        cluster.run(20);
        cluster.log.offer("n1", names(4));
        cluster.log.offer("n2", names(4));
        switch (how) {
            case "killed" -> cluster.kill("n3");
            case "shut down" -> cluster.shutDown("n3");
            default -> cluster.drain("n3", true);
        }
        cluster.handOver();

        assertThat(cluster.log.status().getMembersList())
                .extracting(MemberStatus::getJobsCost)
                .containsExactly(15.0, 15.0, 0.0);
    }

    @Test
    void failoverAvoidsAHotNodeAndTheDeadOneReturnsAfterItsBackOff() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.background[1] = 70;
        cluster.run(2);
        cluster.kill("n3");
        assertThat(cluster.counts()).containsExactly(8, 4, 0);

        cluster.background[1] = 10;
        cluster.restart("n3");
        cluster.run(25);
        assertThat(cluster.on("n3")).isEmpty();
        cluster.run(10);
        assertThat(cluster.counts()).containsExactly(4, 4, 4);
    }

    @Test
    void nodeThatGivesUpALapsedLeaseItselfGetsItsShareBackAfterItsBackOff() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.on("n2").forEach(job -> cluster.release(job, Reasons.FAILOVER));
        cluster.run(25);
        assertThat(cluster.counts()).containsExactly(6, 0, 6);

        cluster.run(10);
        assertThat(cluster.counts()).containsOnly(4);
    }

    @Test
    void jobThatOverrunsItsDrainMovesNoOther() {
        JobCluster cluster = JobCluster.settled(3, 12);
        String stuck = cluster.on("n2").get(0).getName();
        accepted(cluster.intend(cluster.job(stuck), "n1", Reasons.OPERATOR));
        cluster.release(cluster.job(stuck), Reasons.FAILOVER);
        cluster.run(100);

        assertThat(cluster.counts()).containsExactly(5, 3, 4);
    }

    @Test
    void hotNewcomerGetsItsShareOnceItHasCooled() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.shutDown("n3");
        cluster.restart("n3");
        cluster.background[2] = 90;
        cluster.run(60);
        assertThat(cluster.on("n3")).isEmpty();

        cluster.background[2] = 10;
        cluster.run(20);
        assertThat(cluster.counts()).containsOnly(4);
    }

    @Test
    void newJobMovesNoOldOne() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.background[2] = 95;
        cluster.run(20);
        cluster.background[2] = 10;
        cluster.run(20);
        cluster.ids().forEach(id -> cluster.log.offer(id, "new"));
        cluster.run(100);

        assertThat(cluster.counts()).containsExactly(6, 6, 1);
    }

    @Test
    void jobGoesToTheNodeWithItsHighestPriorityWhileThatHasRoom() {
        JobCluster cluster = JobCluster.settled(3, 6);
        cluster.offer("n3", JobOffer.newBuilder().setJob("job-0").setPriority(0.9));
        cluster.offer("n2", JobOffer.newBuilder().setJob("job-0").setPriority(0.5));
        cluster.run(10);
        assertThat(cluster.job("job-0").getHolder()).isEqualTo("n3");
        assertThat(cluster.moves).isEqualTo(1);

        cluster.background[2] = 95;
        cluster.run(20);
        assertThat(cluster.job("job-0").getHolder()).isEqualTo("n2");
    }

    @Test
    void drainedNodeLosesEveryJobUntilItIsRestoredEvenInAdviseMode() {
        JobCluster cluster = JobCluster.settled(3, 12);
        cluster.log.advise(true);
        cluster.drain("n1", true);
        cluster.handOver();
        cluster.log.advise(false);
        cluster.restart("n1");
        cluster.run(100);

        assertThat(cluster.counts()).containsExactly(0, 6, 6);
        assertThat(cluster.log.job().getLastMove().getReason()).isEqualTo(Reasons.DRAINED);
        assertThat(cluster.log.member("n1").getDrained()).isTrue();
        assertThat(cluster.intend(cluster.job("job-0"), "n1", Reasons.OPERATOR).getMessage())
                .isEqualTo("n1 is drained; restore it first");

        cluster.drain("n1", false);
        cluster.run(10);
        assertThat(cluster.counts()).containsOnly(4);
    }

    @Test
    void jobThatNobodyElseOffersStaysOnADrainedNodeUntilSomebodyDoes() {
        JobCluster cluster = new JobCluster(3);
        cluster.log.offer("n2", "a");
        cluster.place();
        cluster.drain("n2", true);
        cluster.log.offer("n2", "b");
        cluster.handOver();
        assertThat(cluster.log.view().jobStatus("a").getExplanation())
                .isEqualTo("n2 is drained, but no other node can take over.");
        assertThat(cluster.log.view().jobStatus("b").getExplanation())
                .isEqualTo("No node that offers it may lead it; n2, for one, may not: it is drained.");

        cluster.log.offer("n3", "a");
        cluster.place();
        cluster.handOver();
        assertThat(cluster.job("a").getHolder()).isEqualTo("n3");
    }

    @Test
    void drainOutlastsANewDataDirectoryButNotARecovery() {
        JobCluster cluster = new JobCluster(2);
        cluster.drain("n2", true);
        Peer replaced = Log.peer("n2").toBuilder().setIncarnation("second").build();
        accepted(cluster.log.apply(List.of(Log.peer("n1"), replaced)));
        assertThat(cluster.log.member("n2").getDrained()).isTrue();

        cluster.log.state.recover(replaced, 5_000);
        assertThat(cluster.log.member("n2").getDrained()).isFalse();
    }

    @Test
    void batchHasOneRecordThoughItsJobsArriveOneByOne() {
        JobCluster cluster = JobCluster.settled(3, 45);
        cluster.drain("n2", true);
        for (JobState job : cluster.on("n2")) {
            cluster.release(job);
            cluster.place();
            cluster.log.cycle();
        }

        assertThat(cluster.records(Reasons.DRAINED)).singleElement().satisfies(record -> {
            assertThat(record.getJobCount()).isEqualTo(15);
            assertThat(record.getJobsList()).hasSize(10);
            assertThat(record.getFrom()).isEqualTo("n2");
        });
    }

    @Test
    void troubleOfOneJobKeepsNoOtherFromItsNode() {
        JobCluster cluster = JobCluster.settled(3, 12);
        accepted(cluster.log.apply(cluster.log.release(Reasons.WORK_FAILED)));
        accepted(cluster.intend(cluster.job("job-1"), "n1", Reasons.OPERATOR));
        cluster.offer("n1", JobOffer.newBuilder().setJob("job-1").setUnavailable("resting"));
        accepted(cluster.log.apply(Command.newBuilder()
                .setAbort(Abort.newBuilder()
                        .setJob("job-1")
                        .setNumber(cluster.job("job-1").getHandover()))));
        cluster.kill("n3");

        assertThat(cluster.counts()).containsExactly(6, 6, 0);
    }

    @Test
    void transferWithNoOtherCandidateInReachLeavesTheJobAlone() {
        JobCluster cluster = new JobCluster(3);
        cluster.log.offer("n1", "a");
        cluster.place();
        cluster.log.offer("n2", "a");
        Intend.Builder toAnyone = cluster.log
                .intent("", Reasons.OPERATOR)
                .setJob("a")
                .setToken(cluster.job("a").getToken());

        Outcome outcome = cluster.log.apply(Entry.newBuilder()
                .addCommands(Command.newBuilder().setIntend(toAnyone))
                .addUnreachable("n2"));

        assertThat(outcome.getMessage()).isEqualTo("no other member that may lead it answers");
        assertThat(cluster.job("a").hasIntent()).isFalse();
    }

    @Test
    void nodeThatLeavesTheDefaultJobToOthersIsDemotedOnlyForAFault() {
        JobCluster cluster = JobCluster.settled(3, 3);
        cluster.log.declare("n3", profile -> profile.setStandsIn(true));
        accepted(cluster.log.apply(
                Command.newBuilder().setOffer(cluster.log.offer("n3").addWithdrawn(Jobs.DEFAULT))));
        cluster.run(10);
        assertThat(cluster.log.member("n3").getRole()).isEqualTo("follower");

        cluster.background[2] = Log.MISSING;
        cluster.run(10);
        assertThat(cluster.log.member("n3").getWhy()).startsWith("no load for");
    }

    @Test
    void manyHandoversThatFailTogetherBackTheirTargetOffOnce() {
        JobCluster cluster = JobCluster.settled(2, 40);
        cluster.shutDown("n2");
        cluster.restart("n2");
        cluster.log.cycles(5, 10, 10);
        for (JobState job : cluster.on("n1")) {
            cluster.log.apply(Command.newBuilder()
                    .setAbort(Abort.newBuilder().setJob(job.getName()).setNumber(job.getHandover())));
        }
        cluster.run(29);
        assertThat(cluster.records(Reasons.BALANCE))
                .extracting(HistoryRecord::getOutcome, HistoryRecord::getJobCount)
                .containsExactly(Tuple.tuple("aborted", 20));

        cluster.run(1);
        assertThat(cluster.counts()).containsOnly(20);
    }

    @Test
    void theMostJobsOnTheMostNodesMakeASnapshotOfUnderAMegabyte() throws SnapshotException {
        JobCluster cluster = new JobCluster(Limits.MAX_MEMBERS);
        cluster.ids().forEach(id -> cluster.log.offer(id, names(Limits.MAX_NAMED_JOBS)));
        cluster.place();
        byte[] snapshot = cluster.log.state.snapshot();

        assertThat(snapshot.length).isLessThan(1_000_000);
        assertThat(ClusterState.restore(snapshot).jobs().equals(cluster.log.state.jobs()))
                .isTrue();
        assertThat(cluster.counts()).containsOnly(333, 334);
        assertThat(cluster.reason("more")).isEqualTo("too_many_jobs");
    }
}
