package io.evenkeel.examples.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Three Boot processes on one database, through a deploy that replaces every disk, and then a crash. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
class RollingDeployTest {
    private static final Map<String, Long> PERIODS_MILLIS = Map.of("scheduled", 1_000L, "slow", 4_000L);

    /** {@code ended} is null while the run lasts, and for good if its process was killed. */
    record Run(String job, long firing, String node, long token, boolean mayBeRepeat, long began, Long ended) {}

    private final List<Instance> instances = List.of(new Instance("n1"), new Instance("n2"), new Instance("n3"));
    private final JdbcTemplate database =
            new JdbcTemplate(new SingleConnectionDataSource("jdbc:h2:mem:deploy", "sa", "", true));

    @TempDir
    Path disks;

    private String databaseUrl;

    @Test
    void everyFiringIsAccountedForAndNoneRunsOnTwoInstancesAtOnce() throws Exception {
        database.execute("RUNSCRIPT FROM 'classpath:reports.sql'; " + Audit.SCHEMA);
        Server server = Server.createTcpServer("-tcpPort", "0").start();
        databaseUrl = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:deploy";
        try {
            for (Instance instance : instances) {
                start(instance);
            }
            instances.forEach(instance -> await().until(instance::isReady));
            awaitRunsSince(now());
            assertThat(instances.get(0).get("/actuator/evenkeel").get().body())
                    .contains("\"members\":[\"n1\",\"n2\",\"n3\"]", "\"name\":\"slow\"");

            Instance first = runningSlow();
            stopDuringALongRequest(first);
            replace(first);
            for (Instance instance : instances) {
                if (!instance.equals(first)) {
                    instance.terminate().get(60, SECONDS);
                    replace(instance);
                }
            }

            Instance victim = runningSlow();
            victim.kill();
            long killedMillis = now();
            awaitRunsSince(killedMillis);

            PERIODS_MILLIS.forEach((job, period) -> check(runs(job), period, victim.id, killedMillis));
            assertThat(runs("slow")).anyMatch(Run::mayBeRepeat);
            checkReports(killedMillis);
        } finally {
            instances.forEach(Instance::kill);
            server.stop();
            database.execute("SHUTDOWN");
        }
    }

    private void stopDuringALongRequest(Instance instance) throws Exception {
        CompletableFuture<HttpResponse<String>> request = instance.get("/long-request");
        await().until(() -> !database.queryForList("SELECT * FROM request").isEmpty());

        long stoppedMillis = now();
        CompletableFuture<Process> exit = instance.terminate();
        await().until(() -> PERIODS_MILLIS.keySet().stream()
                .allMatch(job -> runs(job).stream()
                        .anyMatch(run ->
                                run.began() > stoppedMillis && !run.node().equals(instance.id))));

        assertThat(request).as("the request, once the jobs run elsewhere").isNotDone();
        database.update("DELETE FROM request");
        assertThat(request.get(60, SECONDS).statusCode()).isEqualTo(200);
        exit.get(60, SECONDS);
    }

    private static void check(List<Run> runs, long periodMillis, String victim, long killedMillis) {
        for (int i = 1; i < runs.size(); i++) {
            Run last = runs.get(i - 1);
            Run run = runs.get(i);
            String pair = last + " and then " + run;
            assertThat(run.token()).as(pair).isGreaterThanOrEqualTo(last.token());
            boolean crashed = last.node().equals(victim) && last.began() <= killedMillis && run.began() > killedMillis;
            if (crashed) {
                // The firings in between are superseded by the latest. One that was cut short is not passed over.
                assertThat(run.firing()).as(pair).isGreaterThanOrEqualTo(last.firing());
                assertThat(run.firing()).as(pair).isGreaterThan(run.began() - 2 * periodMillis);
                assertThat(run.mayBeRepeat() || run.firing() > last.firing())
                        .as(pair)
                        .isTrue();
                continue;
            }
            assertThat(last.ended()).as(pair).isNotNull().isLessThanOrEqualTo(run.began());
            // A machine so busy that a run overruns two firings drops one, but a move never does.
            boolean overran = last.token() == run.token()
                    && run.began() - last.began() > periodMillis
                    && run.began() - last.firing() >= 2 * periodMillis;
            if (!overran) {
                assertThat(run.firing()).as(pair).isEqualTo(last.firing() + periodMillis);
            }
            assertThat(run.firing()).as(pair).isGreaterThan(last.firing());
        }
        assertThat(runs.stream().map(Run::token).distinct()).hasSizeGreaterThan(1);
    }

    private void checkReports(long killedMillis) {
        List<Long> due = database.queryForList(
                "SELECT due_millis FROM report WHERE due_millis < ? ORDER BY 1", Long.class, killedMillis - 4_000);
        assertThat(due.get(due.size() - 1)).isGreaterThanOrEqualTo(killedMillis - 8_000);
        assertThat(due).hasSize((int) ((due.get(due.size() - 1) - due.get(0)) / 4_000 + 1));
        assertThat(database.queryForList("SELECT token FROM report ORDER BY due_millis", Long.class))
                .isSorted();
    }

    /** Waits for a run to begin, so that what comes next finds it in hand. */
    private Instance runningSlow() {
        long since = now();
        Run run = await().until(
                        () -> runs("slow").stream()
                                .filter(each -> each.began() >= since)
                                .toList(),
                        all -> !all.isEmpty())
                .get(0);
        return instances.stream()
                .filter(instance -> instance.id.equals(run.node()))
                .findFirst()
                .orElseThrow();
    }

    private void awaitRunsSince(long millis) {
        await().until(() -> PERIODS_MILLIS.keySet().stream()
                .allMatch(job -> runs(job).stream().anyMatch(run -> run.began() > millis && run.ended() != null)));
    }

    private void start(Instance instance) throws IOException {
        instance.start(instances.stream().map(Instance::member).collect(joining(",")), databaseUrl, disks);
    }

    private void replace(Instance instance) throws IOException {
        start(instance);
        await().until(instance::isReady);
    }

    private List<Run> runs(String job) {
        return database.query(
                "SELECT * FROM run WHERE job = ? ORDER BY began", new DataClassRowMapper<>(Run.class), job);
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(180, SECONDS);
    }

    private static long now() {
        return System.currentTimeMillis();
    }
}
