package io.evenkeel;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.evenkeel.internal.runtime.Node;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The rules are in {@code FiringQueueTest}. These show that real nodes carry them out. */
class ScheduleTest {
    private record Run(String node, Firing firing) {}

    private final List<Run> runs = new CopyOnWriteArrayList<>();

    @Test
    void successorGoesOnWithTheNextFiring() {
        AtomicBoolean paused = new AtomicBoolean();

        Function<Instant, Optional<Instant>> everySecond =
                after -> Optional.of(Instant.ofEpochSecond(after.getEpochSecond() + 1));
        try (TestCluster cluster = TestCluster.start(
                3,
                (id, node) -> node.eligibleWhen(() -> !paused.get())
                        .whileLeader("report", Schedule.at(everySecond, firing -> runs.add(new Run(id, firing)))))) {
            awaitRuns(1);
            // Nobody leads for two firings.
            List<String> ids = cluster.ids();
            paused.set(true);
            await().atMost(60, SECONDS)
                    .until(() -> ids.stream()
                            .allMatch(
                                    id -> cluster.node(id).leadership("report").isEmpty()));
            Instant due = last().firing().scheduledAt().plusMillis(2_100);
            await().until(() -> Instant.now().isAfter(due));
            paused.set(false);
            awaitRuns(runs.size() + 2);
            cluster.stop(last().node());
            awaitRuns(runs.size() + 1);
        }

        long first = runs.get(0).firing().scheduledAt().getEpochSecond();
        for (int i = 0; i < runs.size(); i++) {
            assertThat(runs.get(i).firing().scheduledAt()).isEqualTo(Instant.ofEpochSecond(first + i));
            assertThat(runs.get(i).firing().mayBeRepeat()).isFalse();
        }
    }

    /** As when all the instances restart, and each joins before its application has offered anything. */
    @Test
    void jobThatNobodyOffersForAWhileGoesOnWithTheNextFiring() {
        Schedule schedule = Schedule.at(ScheduleTest::often, firing -> runs.add(new Run("n1", firing)));
        try (TestCluster cluster = TestCluster.start(1)) {
            Node node = (Node) cluster.node("n1");
            JobHandle offer = node.whileLeader("report", schedule);
            awaitRuns(1);
            offer.close();
            Run before = last();
            Instant next = often(before.firing().scheduledAt()).orElseThrow();
            await().atMost(60, SECONDS)
                    .until(() -> !node.cluster().jobs().containsKey("report")
                            && Instant.now().isAfter(next));

            node.whileLeader("report", schedule);

            assertThat(awaitTurnAfter(before).firing().scheduledAt()).isEqualTo(next);
        }
    }

    /** Marks that have yet to be written are lost with the Raft leader, so the log still holds the hand-over's. */
    @Test
    void crashSoonAfterAHandOverIsStillACrash() {
        try (TestCluster cluster = TestCluster.start(3)) {
            String raftLeader = cluster.awaitLeader().id();
            Node node = (Node) cluster.node(raftLeader);
            await().atMost(60, SECONDS)
                    .until(() -> node.status().getRaftLeader().equals(raftLeader));
            String other = raftLeader.equals("n1") ? "n2" : "n1";
            Consumer<String> offer = id -> cluster.node(id)
                    .whileLeader("report", Schedule.at(ScheduleTest::often, firing -> runs.add(new Run(id, firing))));
            offer.accept(other);
            awaitRuns(1);
            Run first = last();
            offer.accept(raftLeader);
            // After a turn shorter than a lease the node would rest, and the entry that says so would take the marks
            // along.
            awaitRuns(25);
            first.firing().leadership().resign();

            Run second = awaitTurnAfter(first);
            awaitRuns(runs.size() + 4);
            cluster.kill(second.node());

            Run third = awaitTurnAfter(second);

            assertThat(third.firing().mayBeRepeat()).isTrue();
            assertThat(third.firing().scheduledAt()).isAfter(second.firing().scheduledAt());
        }
    }

    /** The first leader's work marks nothing, like a schedule that dies before its first mark is written. */
    @Test
    void crashBeforeTheFirstMarkLosesNoFiringAndRunsNoneFromBeforeTheJobBegan() {
        try (TestCluster cluster = TestCluster.start(3)) {
            Instant earlier = Instant.ofEpochMilli(System.currentTimeMillis() - 1);
            cluster.node("n1").whileLeader("report", leadership -> Thread.sleep(Long.MAX_VALUE));
            cluster.awaitLeader("report");
            Instant missed = Instant.ofEpochMilli(System.currentTimeMillis() + 1);

            cluster.kill("n1");
            cluster.node("n2").whileLeader("report", once(earlier).and(once(missed)));

            awaitRuns(1);
            assertThat(runs.get(0).firing().scheduledAt()).isEqualTo(missed);
            assertThat(runs.get(0).firing().mayBeRepeat()).isTrue();
        }
    }

    @Test
    void moveForLoadWaitsForTheRunInHandPastTheDrainTimeout() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        AtomicBoolean finished = new AtomicBoolean();
        try (TestCluster cluster = TestCluster.start(
                3,
                (id, node) -> node.set("drain-timeout", "100ms")
                        .whileLeader(Schedule.at(ScheduleTest::often, firing -> {
                            runs.add(new Run(id, firing));
                            finish.await();
                            finished.compareAndSet(
                                    false,
                                    runs.size() == 1 && firing.leadership().isValid());
                        })))) {
            awaitRuns(1);
            Run first = last();
            Node leader = (Node) cluster.node(first.node());
            cluster.setLoad(first.node(), 95);
            await().atMost(60, SECONDS)
                    .until(() -> leader.status().getHandover().getAwaitsRun());
            await().during(Duration.ofSeconds(1)).until(first.firing().leadership()::isValid);

            finish.countDown();

            assertThat(awaitTurnAfter(first).node()).isNotEqualTo(first.node());
            assertThat(finished).isTrue();
            assertThat(runs.get(1).node()).isNotEqualTo(first.node());
        }
    }

    @Test
    void memberIsNotRemovedUnderARunAndTheOperatorHearsWhy() {
        CountDownLatch finish = new CountDownLatch(1);
        try (TestCluster cluster = TestCluster.start(3)) {
            cluster.awaitLeader();
            for (String id : cluster.ids()) {
                cluster.node(id).whileLeader("report", Schedule.at(ScheduleTest::often, firing -> {
                    runs.add(new Run(id, firing));
                    finish.await();
                }));
            }
            awaitRuns(1);
            String busy = last().node();
            Node node = (Node) cluster.node(busy);
            cluster.ids().forEach(id -> Clusters.awaitCycles(cluster, id, 2));
            RemoveMemberRequest request =
                    RemoveMemberRequest.newBuilder().setId(busy).build();

            assertThatThrownBy(() -> Clusters.admin(
                            cluster,
                            busy,
                            stub -> stub.withDeadlineAfter(12, SECONDS).removeMember(request)))
                    .hasMessageContainingAll("report", "waits for the scheduled run on " + busy);
            assertThat(node.members()).hasSize(3);
            assertThat(runs.get(0).firing().leadership().isValid()).isTrue();
            finish.countDown();
        }
    }

    @Test
    void runThatOutlastsAShutdownIsInterruptedAndRunsAgain() {
        CountDownLatch interrupted = new CountDownLatch(1);
        try (TestCluster cluster = TestCluster.start(
                3,
                (id, node) -> node.set("drain-timeout", "100ms")
                        .whileLeader("report", Schedule.fixedDelay(Duration.ofDays(1), firing -> {
                            runs.add(new Run(id, firing));
                            try {
                                new CountDownLatch(1).await();
                            } finally {
                                interrupted.countDown();
                            }
                        })))) {
            awaitRuns(1);
            Run first = last();
            cluster.stop(first.node());

            Firing again = awaitTurnAfter(first).firing();
            assertThat(interrupted.getCount()).isZero();
            assertThat(again.scheduledAt()).isEqualTo(first.firing().scheduledAt());
            assertThat(again.mayBeRepeat()).isTrue();
        }
    }

    @Test
    void taskThatThrowsKeepsItsTurnAndHoldsUpNoOther() {
        Schedule failing = Schedule.at(ScheduleTest::often, firing -> {
            Thread.currentThread().interrupt();
            throw new AssertionError("as planned");
        });
        Schedule both = failing.and(Schedule.at(ScheduleTest::often, firing -> {
            Thread.sleep(1);
            runs.add(new Run("n1", firing));
        }));
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.whileLeader(both))) {
            long token = cluster.awaitLeader().token();
            awaitRuns(3);

            assertThat(runs).allMatch(run -> run.firing().leadership().token() == token);
        }
    }

    @Test
    void periodThatCannotBeKeptIsRefused() {
        assertThatThrownBy(() -> Schedule.fixedRate(Duration.ofNanos(500), firing -> {}))
                .hasMessage("a rate or delay is 1 ms to 100 years, not PT0.0000005S");
    }

    private static Optional<Instant> often(Instant after) {
        return Optional.of(Instant.ofEpochMilli((after.toEpochMilli() / 50 + 1) * 50));
    }

    private Schedule once(Instant time) {
        return Schedule.at(
                after -> Optional.of(time).filter(after::isBefore), firing -> runs.add(new Run("n2", firing)));
    }

    private Run last() {
        return runs.get(runs.size() - 1);
    }

    private void awaitRuns(int count) {
        await().atMost(60, SECONDS).until(() -> runs.size() >= count);
    }

    /** Returns that turn's first run. */
    private Run awaitTurnAfter(Run earlier) {
        long token = earlier.firing().leadership().token();
        return await().atMost(60, SECONDS)
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> runs.stream()
                                .filter(run -> run.firing().leadership().token() > token)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }
}
