package io.evenkeel.examples.scheduler;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.testing.TestCluster;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SchedulerTest {
    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=30000";
    private final JdbcTemplate database = new JdbcTemplate(new DriverManagerDataSource(url));
    private final JobStore store = new JobStore(database.getDataSource());

    SchedulerTest() {
        database.execute("RUNSCRIPT FROM 'classpath:schema.sql'");
    }

    @Test
    void workLeavesABusyNode() throws SQLException {
        try (TestCluster cluster =
                TestCluster.start(3, (id, node) -> node.whileLeader(new Scheduler(store, job -> id)))) {
            Leader first = cluster.awaitLeader();
            cluster.setLoad(first.id(), 95);
            Leader second = cluster.awaitLeaderAfter(first);

            store.add("report", Instant.now());

            await().untilAsserted(() -> assertThat(outputs()).containsExactly(second.id()));
            assertThat(second.id()).isNotEqualTo(first.id());
        }
    }

    @Test
    void noJobRunsTwiceAcrossAHandover() throws SQLException {
        List<Long> started = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> draining = new CompletableFuture<>();
        LeadershipListener noteDrain = new LeadershipListener() {
            @Override
            public void onDraining(Leadership leadership) {
                draining.complete(true);
            }
        };
        Function<Job, String> task = job -> {
            started.add(job.id());
            // The hand-over is made to begin in the middle of a job.
            if (job.id() == 10) {
                draining.join();
            }
            return "done";
        };
        for (int job = 1; job <= 50; job++) {
            store.add("job " + job, Instant.EPOCH);
        }
        Scheduler scheduler = new Scheduler(store, task);

        try (TestCluster cluster =
                TestCluster.start(3, (id, node) -> node.whileLeader(scheduler).listener(noteDrain))) {
            await().atMost(60, SECONDS).until(() -> started.size() == 10);
            Leader first = cluster.awaitLeader();
            cluster.stop(first.id());
            await().atMost(60, SECONDS).until(() -> outputs().size() >= 50);

            List<Long> everyJob = LongStream.rangeClosed(1, 50).boxed().toList();
            assertThat(started).isEqualTo(everyJob);
            assertThat(runs("job", Long.class)).isEqualTo(everyJob);
            assertThat(runs("token", Long.class)).isSorted();
            assertThat(runs("token", Long.class).get(9)).isEqualTo(first.token());
            assertThat(runs("token", Long.class).get(49)).isGreaterThan(first.token());
        }
    }

    @Test
    void leaderThatWakesAfterItsSuccessorHasItsWriteRefused() throws Exception {
        CompletableFuture<String> paused = new CompletableFuture<>();
        CompletableFuture<String> woken = new CompletableFuture<>();
        CompletableFuture<StaleTokenException> refusal = new CompletableFuture<>();
        Function<String, LeaderWork> work = id -> leadership -> {
            try {
                // The first node to take the job pauses between its isValid() and its write.
                new Scheduler(store, job -> paused.complete(id) ? woken.join() : "from the successor").run(leadership);
            } catch (StaleTokenException e) {
                refusal.complete(e);
            }
        };
        store.add("invoice", Instant.EPOCH);

        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.whileLeader(work.apply(id)))) {
            cluster.cutOff(paused.get(60, SECONDS));
            await().atMost(60, SECONDS).until(() -> !outputs().isEmpty());

            woken.complete("from the stale leader");

            assertThat(refusal).succeedsWithin(60, SECONDS);
            assertThat(outputs()).containsExactly("from the successor");
        }
    }

    @Test
    void takingOverShutsOutTheOldLeaderBeforeAnyWrite() throws Exception {
        store.add("invoice", Instant.EPOCH);
        store.takeOver(7);
        Job job = store.nextDue(Instant.now()).orElseThrow();

        store.takeOver(8);

        assertThatThrownBy(() -> store.finish(job, "late", 7)).isInstanceOf(StaleTokenException.class);
        assertThat(outputs()).isEmpty();
        assertThat(store.nextDue(Instant.now())).contains(job);
    }

    @Test
    void jobWaitsUntilItIsDue() throws SQLException {
        store.add("later", Instant.ofEpochMilli(2_000));

        assertThat(store.nextDue(Instant.ofEpochMilli(1_999))).isEmpty();
        assertThat(store.nextDue(Instant.ofEpochMilli(2_000))).map(Job::name).contains("later");
    }

    private List<String> outputs() {
        return runs("output", String.class);
    }

    private <T> List<T> runs(String column, Class<T> type) {
        return database.queryForList("SELECT " + column + " FROM job_run ORDER BY id", type);
    }
}
