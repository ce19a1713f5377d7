package io.evenkeel;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.internal.runtime.Node;
import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Named jobs as an application meets them. */
class NamedJobsTest {
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void closingAHandleHandsThatJobOverAndNoOther() {
        try (TestCluster cluster = TestCluster.start(2, (id, node) -> node.set("jobs", "a,b"))) {
            Leader ofA = cluster.awaitLeader("a");
            JobHandle first = cluster.node("n1").whileLeader("c", work("n1"));
            Leader ofC = cluster.awaitLeader("c");
            cluster.node("n2").whileLeader("c", work("n2"));

            first.close();

            assertThat(events).startsWith("n1 began c", "n1 ended c");
            assertThat(cluster.node("n1").leadership("c")).isEmpty();
            assertThat(cluster.awaitLeaderAfter("c", ofC).id()).isEqualTo("n2");
            eventually().until(() -> events.contains("n2 began c"));
            assertThat(cluster.awaitLeader("a")).isEqualTo(ofA);
            assertThat(cluster.node("n1").members()).extracting(Member::id).containsExactly("n1", "n2");
        }
    }

    @Test
    void jobsThatThrowHangOrOverrunDisturbNoOther() {
        CompletableFuture<Boolean> letGo = new CompletableFuture<>();
        AtomicInteger throwings = new AtomicInteger();
        try (TestCluster cluster = TestCluster.start(
                1,
                (id, node) -> node.set("drain-timeout", "200ms")
                        .set("failover-timeout", "2s")
                        .whileLeader("sound", work("n1"))
                        .whileLeader("throws", leadership -> {
                            throw new AssertionError("failure " + throwings.incrementAndGet());
                        })
                        .whileLeader("deaf", leadership -> letGo.join())
                        .listener("stuck", onElected(leadership -> letGo.join()))
                        .offer("mute", job -> job.cost(() -> letGo.join() ? 1 : 0)))) {
            Evenkeel node = cluster.node("n1");
            Leader sound = cluster.awaitLeader("sound");
            Leader deaf = cluster.awaitLeader("deaf");
            cluster.awaitLeader("stuck");
            cluster.awaitLeader("mute");
            node.leadership("deaf").orElseThrow().resign();
            node.leadership("stuck").orElseThrow().resign();
            eventually()
                    .until(() -> node.leadership("deaf").isEmpty()
                            && node.leadership("stuck").isEmpty());

            node.listener("late", onElected(leadership -> events.add("told of " + leadership.job())));
            eventually().until(() -> events.contains("told of late") && throwings.get() >= 2);
            eventually().until(() -> !Jobs.isHeld(Clusters.job(node, "deaf")));
            assertThat(node.leadership("deaf")).isEmpty();
            assertThat(Clusters.status(cluster, "n1").getMembers(0).getSample()).isEqualTo(10);

            letGo.complete(true);
            cluster.awaitLeaderAfter("deaf", deaf);
            assertThat(cluster.awaitLeader("sound")).isEqualTo(sound);
            assertThat(events).containsOnlyOnce("n1 began sound").doesNotContain("n1 ended sound");
        } finally {
            letGo.complete(true);
        }
    }

    @Test
    void closingDrainsAThousandJobsAtOnceAndOnlyLedWorkHasAThread() {
        int each = 500;
        CountDownLatch allDraining = new CountDownLatch(2 * each);
        AtomicInteger drainedTogether = new AtomicInteger();
        Runnable drain = () -> {
            allDraining.countDown();
            if (Uninterruptibles.awaitUninterruptibly(allDraining, Duration.ofSeconds(40))) {
                drainedTogether.incrementAndGet();
            }
        };
        LeadershipListener listener = new LeadershipListener() {
            @Override
            public void onDraining(Leadership leadership) {
                drain.run();
            }
        };
        LeaderWork work = leadership -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } finally {
                drain.run();
            }
        };
        AtomicBoolean eligible = new AtomicBoolean();
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> {
            node.set("failover-timeout", "10s").set("drain-timeout", "1m").eligibleWhen(eligible::get);
            IntStream.range(0, each)
                    .forEach(job -> node.whileLeader("w" + job, work).listener("l" + job, listener));
        })) {
            Node node = (Node) cluster.node("n1");
            eventually().until(() -> node.status().getNamedJobs() == 2 * each);
            assertThat(threads("work-") + threads("jobs")).isZero();

            eligible.set(true);
            IntStream.range(0, each).forEach(job -> cluster.awaitLeader("l" + job));
            eventually().until(() -> threads("work-") == each && threads("jobs") == 0);

            cluster.stop("n1");
            assertThat(drainedTogether).hasValue(2 * each);
            assertThat(threads("")).isZero();
        }
    }

    @Test
    void nodeThatNamesOnlyOtherJobsLeadsTheDefaultOneOnlyWhileNobodyHasWorkForIt() {
        try (TestCluster cluster = TestCluster.start(2, (id, node) -> node.whileLeader("a", work(id)))) {
            Leader standIn = cluster.awaitLeader();
            String other = Clusters.othersThan(cluster, standIn.id()).get(0);

            JobHandle earnest = cluster.node(other).whileLeader("default", work(other));

            eventually().until(() -> events.contains(other + " began default"));
            Leader working = cluster.awaitLeaderAfter(standIn);
            assertThat(Clusters.job(cluster.node(other), "default").getCandidatesList())
                    .extracting(Candidate::getNode)
                    .containsExactly(other);

            earnest.close();
            assertThat(events).contains(other + " ended default");
            cluster.awaitLeaderAfter(working);
            assertThat(events).containsOnlyOnce(other + " began default");
        }
    }

    @Test
    void nodeThatStartsWithoutTheDefaultJobOnlyStandsInForIt() {
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.withoutDefaultJob())) {
            cluster.awaitLeader();

            assertThat(((Node) cluster.node("n1")).cluster().members())
                    .allMatch(member -> member.profile().getStandsIn());
        }
    }

    @Test
    void nameThatIsClosedAndOfferedAgainAtOnceGetsItsNewWorkAndALargerToken() {
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.set("failover-timeout", "2s"))) {
            Evenkeel node = cluster.node("n1");
            CompletableFuture<JobHandle> handle = new CompletableFuture<>();
            CompletableFuture<Long> first = new CompletableFuture<>();
            CompletableFuture<Leadership> second = new CompletableFuture<>();
            handle.complete(node.listener("a", onElected(leadership -> {
                first.complete(leadership.token());

                handle.join().close();
                node.listener("a", onElected(again -> second.complete(again)));
            })));

            eventually().until(second::isDone);
            assertThat(second.join().token()).isGreaterThan(first.join());
            handle.join().close();
            assertThat(second.join().isValid()).isTrue();
        }
    }

    @Test
    void mistakesAreNamed() {
        Evenkeel.Builder builder = Evenkeel.builder().whileLeader("a", work(""));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.whileLeader("a b", work("")))
                .withMessageContainingAll("'a b' cannot name a job", "letters, digits");
        assertThatIllegalStateException()
                .isThrownBy(() -> builder.whileLeader("a", work("")))
                .withMessageContaining("twice for the job 'a'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.offer("a", job -> job.priority(Double.NaN)))
                .withMessageContaining("0 to 1");
        IntStream.range(1, 10_000).forEach(job -> builder.whileLeader("job" + job, work("")));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.whileLeader("more", work("")))
                .withMessageContaining("at most 10000");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestCluster.start(1, (id, node) -> node.set("jobs", "a,b,a")))
                .withMessageContaining("jobs: the job 'a' is listed twice");
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.set("jobs", "a"))) {
            Evenkeel node = cluster.node("n1");
            assertThatIllegalStateException()
                    .isThrownBy(() -> node.whileLeader("a", work("")))
                    .withMessageContaining("already offers the job 'a'");
            cluster.stop("n1");
            assertThatIllegalStateException()
                    .isThrownBy(() -> node.whileLeader("b", work("")))
                    .withMessageContaining("has stopped");
        }
    }

    @Test
    void nameThatFindsTheClusterFullWaitsWithAWarningAndHoldsUpNoOther() {
        try (TestCluster cluster = TestCluster.start(
                1,
                (id, node) -> node.set("never-lead", String.valueOf(id.equals("n1")))
                        .set("failover-timeout", "2s")
                        .set("jobs", id.equals("n1") ? "shared" : "extra,shared"))) {
            Node full = (Node) cluster.node("n1");
            List<JobHandle> handles = IntStream.range(1, 10_000)
                    .mapToObj(job -> full.offer("j" + job, offer -> {}))
                    .toList();
            eventually().until(() -> full.cluster().roomForJobs() == 0);

            cluster.restart("n2");

            assertThat(cluster.awaitLeader("shared").id()).isEqualTo("n2");
            eventually()
                    .untilAsserted(() -> assertThat(
                                    Clusters.status(cluster, "n2").getWarningsList())
                            .anyMatch(warning -> warning.contains("'extra'") && warning.contains("at most 10000")));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> cluster.node("n2").whileLeader("more", work("")))
                    .withMessageContaining("at most 10000");

            handles.get(0).close();
            cluster.awaitLeader("extra");
        }
    }

    @Test
    void prioritiesReachTheCluster() {
        try (TestCluster cluster = TestCluster.start(
                1,
                (id, node) ->
                        node.set("priority", "0.2").set("jobs", "a, b=0.9").offer("c", job -> job.priority(0.7)))) {
            assertThat(Stream.of("a", "b", "c")
                            .peek(cluster::awaitLeader)
                            .map(job -> Clusters.job(cluster.node("n1"), job)
                                    .getCandidates(0)
                                    .getPriority()))
                    .containsExactly(0.2, 0.9, 0.7);
        }
    }

    private static long threads(String role) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("evenkeel-n1-" + role))
                .count();
    }

    private static LeadershipListener onElected(Consumer<Leadership> call) {
        return new LeadershipListener() {
            @Override
            public void onElected(Leadership leadership) {
                call.accept(leadership);
            }
        };
    }

    private LeaderWork work(String label) {
        return leadership -> {
            events.add(label + " began " + leadership.job());
            try {
                Thread.sleep(Long.MAX_VALUE);
            } finally {
                events.add(label + " ended " + leadership.job());
            }
        };
    }
}
