package io.evenkeel.internal.application.participant;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Clusters;
import io.evenkeel.Leader;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParticipateTest {
    private final List<Program> programs = new ArrayList<>();
    private TestCluster cluster;

    @AfterEach
    void stop() {
        programs.forEach(Program::close);
        cluster.close();
    }

    @Test
    void participantThatLeavesIsDrainedAndItsSuccessorWaitsForTheConfirmation() {
        start(3, "required");
        Program first = leading("n1");
        Program second = attached("n2");

        first.send(ParticipateRequest.newBuilder().setLeave(ParticipateRequest.Leave.getDefaultInstance()));
        first.await("draining");
        first.confirm(first.token - 1);
        first.awaitAnswers(5);
        assertThat(first.lastMillis).isPositive();
        assertThat(second.heard).containsExactly("attached");
        first.confirm(first.token);

        assertThat(first.awaitEnd().isOk()).isTrue();
        assertThat(first.heard).containsExactly("attached", "elected", "draining", "revoked");
        second.await("elected");
        assertThat(second.token).isEqualTo(first.token + 1);
        assertThat(reasonFor(cluster.awaitLeader())).isEqualTo("ineligible");
    }

    @ParameterizedTest
    @ValueSource(strings = {"breaks", "falls silent", "closes its side"})
    void turnOfALostStreamEndsAtItsDeadlineAndNoOtherStreamGetsItsToken(String how) {
        start(1, "required");
        Program first = leading("n1");

        switch (how) {
            case "breaks" -> first.close();
            case "closes its side" -> first.closeItsSide();
            default -> {
                first.asking = false;
                assertThat(first.awaitEnd().getCode()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
            }
        }
        Program second = attachedOnceThereIsRoom("n1");
        second.awaitTime();

        assertThat(second.token).isGreaterThan(first.token);
        assertThat(second.electedNanos - first.deadlineNanos).isPositive();
        assertThat(reasonFor(cluster.awaitLeader())).isEqualTo("failover");
    }

    @Test
    void nodeLeadsWithoutAParticipantUntilItHasHadOneWhichTakesOverTheRunningTurn() {
        start(1, "optional");
        Leader bare = cluster.awaitLeader();

        Program program = leading("n1");
        assertThat(program.token).isEqualTo(bare.token());
        program.confirm(program.token);
        program.closeItsSide();

        awaitWhy("n1", "no participant");
        eventually().until(() -> Clusters.status(cluster, "n1").getReason().equals("no_eligible_node"));
        assertThat(cluster.node("n1").leadership()).isEmpty();
    }

    @Test
    void nodeWithNoParticipantLeavesToOneThatHasItTheJobsWhichTheyShare() {
        cluster = TestCluster.start(
                1,
                (id, node) -> node.set("participant", "optional")
                        .set("jobs", id.equals("n1") ? "default,shared,own" : "default,shared")
                        .set("failover-timeout", "2s"));
        Leader own = cluster.awaitLeader("own");
        cluster.awaitLeader("shared");
        cluster.restart("n2");
        assertThat(cluster.awaitLeader().id()).isEqualTo("n1");

        Program program = attached("n2");
        program.await("elected");
        program.await("elected shared");
        awaitWhy("n1", "no participant is attached, and another member has one");
        assertThat(cluster.awaitLeader("own")).isEqualTo(own);

        program.close();
        eventually().until(() -> cluster.node("n1").leadership("shared").isPresent());
    }

    @Test
    void statusSaysWhyALeaderThatLostItsParticipantLeadsNoMore() {
        start(1, "required");
        leading("n1").close();

        awaitWhy("n1", "no participant is attached");
        assertThat(cluster.node("n1").leadership()).isEmpty();
    }

    @Test
    void nodeThatShutsDownReleasesNothingWhileItsParticipantHoldsTime() {
        cluster = TestCluster.start(
                3,
                (id, node) -> node.set("participant", "required")
                        .set("failover-timeout", "2s")
                        .set("drain-timeout", "200ms"));
        Program first = leading("n1");
        Program second = attached("n2");

        CompletableFuture<?> closing = CompletableFuture.runAsync(() -> cluster.stop("n1"));
        first.await("revoked");
        first.awaitAnswers(1);
        assertThat(first.lastMillis).isZero();
        second.await("elected");

        assertThat(second.electedNanos - first.deadlineNanos).isPositive();
        assertThat(first.awaitEnd().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        closing.join();
    }

    @Test
    void failedWorkResignsWithItsReasonAndStoppedWorkIsGivenNoMoreTime() {
        start(3, "required");
        Program first = leading("n1");
        Program second = attached("n2");

        first.send(ParticipateRequest.newBuilder()
                .setResign(ParticipateRequest.Resign.newBuilder()
                        .setToken(first.token)
                        .setFailure("the queue is gone")));
        first.confirm(first.token);
        first.await("revoked");
        first.awaitAnswers(1);

        assertThat(first.lastMillis).isZero();
        second.await("elected");
        assertThat(reasonFor(cluster.awaitLeader())).isEqualTo("work_failed");
    }

    @Test
    void reportedLoadReplacesTheNodesOwnWhileTheParticipantIsThere() {
        start(1, "optional");
        Program program = attached("n1");

        report(program, 77);
        eventually().until(() -> member("n1").getSample() == 77);
        report(program, 101);
        eventually().until(() -> member("n1").toString().contains("the participant gave 101"));
        program.close();
        eventually().until(() -> member("n1").getSample() == 10);
    }

    @Test
    void participantGetsEachListedJobAndEndsThemOneByOne() {
        cluster = TestCluster.start(
                1,
                (id, node) ->
                        node.set("participant", "required").set("jobs", "a,b").set("failover-timeout", "2s"));
        Program program = leading("n1");
        program.await("elected a");
        program.await("elected b");
        Leader ofA = cluster.awaitLeader("a");
        Leader ofB = cluster.awaitLeader("b");

        program.confirm("a");
        program.await("revoked a");
        program.awaitAnswers(2);
        assertThat(program.lastMillis).isPositive();
        Leader again = cluster.awaitLeaderAfter("a", ofA);
        assertThat(cluster.awaitLeader("b")).isEqualTo(ofB);

        program.send(ParticipateRequest.newBuilder()
                .setCost(ParticipateRequest.Cost.newBuilder().setJob("b").setPercent(8)));
        eventually().until(() -> Clusters.job(cluster.node("n1"), "b").getCost() > 7);

        eventually().until(() -> program.tokens.containsValue(again.token()));
        program.send(ParticipateRequest.newBuilder().setLeave(ParticipateRequest.Leave.getDefaultInstance()));
        program.await("draining b");
        program.confirm("b");
        program.await("revoked b");
        program.awaitAnswers(2);
        program.confirm("a");
        assertThat(program.awaitEnd().isOk()).isTrue();
        assertThat(program.heard).doesNotContain("elected");
    }

    @Test
    void participantOfOneJobNeedNotNameIt() {
        cluster = TestCluster.start(
                1,
                (id, node) ->
                        node.set("participant", "required").set("jobs", "a").set("failover-timeout", "2s"));
        Program program = leading("n1");

        program.confirm(program.token);

        program.await("revoked a");
    }

    @Test
    void secondParticipantEmptyMessageAndFloodAreRefused() {
        start(1, "optional");
        Program first = attached("n1");
        assertThat(connect("n1").awaitEnd().getCode()).isEqualTo(Status.Code.ALREADY_EXISTS);
        first.awaitAnswers(1);

        first.send(ParticipateRequest.newBuilder());
        assertThat(first.awaitEnd().getCode()).isEqualTo(Status.Code.INVALID_ARGUMENT);

        Program flood = attached("n1");
        for (int i = 0; i < 5_000; i++) {
            flood.ask();
        }
        assertThat(flood.awaitEnd().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
    }

    @Test
    void embeddedNodeTakesNoParticipantUnlessItIsAskedTo() {
        cluster = TestCluster.start(1);

        assertThat(connect("n1").awaitEnd().getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
        assertThat(cluster.awaitLeader().id()).isEqualTo("n1");
    }

    private void start(int size, String participant) {
        cluster = TestCluster.start(
                size, (id, node) -> node.set("participant", participant).set("failover-timeout", "2s"));
    }

    private Program connect(String id) {
        Program program = new Program(Clusters.connect(cluster, id));
        programs.add(program);
        return program;
    }

    private Program attached(String id) {
        eventually().until(() -> cluster.node(id).problem().isEmpty());
        Program program = connect(id);
        program.await("attached");
        eventually().until(() -> !member(id).getWhy().contains("participant"));
        return program;
    }

    /** The node hears of a broken stream a moment after it breaks. */
    private Program attachedOnceThereIsRoom(String id) {
        return eventually().until(() -> connect(id), Program::isAdmitted);
    }

    private Program leading(String id) {
        Program program = attached(id);
        program.awaitTime();
        return program;
    }

    private void awaitWhy(String id, String why) {
        eventually().until(() -> member(id).getWhy().contains(why));
    }

    private MemberStatus member(String id) {
        return Clusters.status(cluster, id).getMembersList().stream()
                .filter(member -> member.getId().equals(id))
                .findFirst()
                .orElse(MemberStatus.getDefaultInstance());
    }

    private String reasonFor(Leader leader) {
        return Clusters.startOf(cluster, leader).getReason();
    }

    private static void report(Program program, double percent) {
        program.send(ParticipateRequest.newBuilder()
                .setLoad(ParticipateRequest.Load.newBuilder().setPercent(percent)));
    }
}
