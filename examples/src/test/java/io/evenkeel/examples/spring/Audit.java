package io.evenkeel.examples.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.Firing;
import io.evenkeel.spring.LeaderOnly;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Joins the example's processes in {@link RollingDeployTest}, with jobs that record each run's beginning and end. */
@RestController
@EnableScheduling
class Audit {
    static final String SCHEMA = """
            CREATE TABLE run (job VARCHAR, firing BIGINT, node VARCHAR, token BIGINT, may_be_repeat BOOLEAN,
                began BIGINT, ended BIGINT);
            CREATE TABLE request (node VARCHAR);
            """;

    private final JdbcTemplate database;
    private final String id;

    Audit(JdbcTemplate database, Evenkeel node) {
        this.database = database;
        this.id = node.id();
    }

    @Scheduled(cron = "* * * * * *")
    @LeaderOnly
    void quick(Firing firing) throws InterruptedException {
        record(firing, 100);
    }

    @Scheduled(cron = "*/4 * * * * *")
    @LeaderOnly("slow")
    void slow(Firing firing) throws InterruptedException {
        record(firing, 2_500);
    }

    /** Lasts until the test deletes its row. */
    @GetMapping("/long-request")
    void longRequest() throws InterruptedException {
        database.update("INSERT INTO request VALUES (?)", id);
        while (!database.queryForList("SELECT * FROM request").isEmpty()) {
            Thread.sleep(50);
        }
    }

    private void record(Firing firing, long workMillis) throws InterruptedException {
        String job = firing.leadership().job();
        long token = firing.leadership().token();
        long due = firing.scheduledAt().toEpochMilli();
        database.update(
                "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, NULL)",
                job,
                due,
                id,
                token,
                firing.mayBeRepeat(),
                System.currentTimeMillis());
        Thread.sleep(workMillis);
        database.update(
                "UPDATE run SET ended = ? WHERE job = ? AND firing = ? AND token = ?",
                System.currentTimeMillis(),
                job,
                due,
                token);
    }
}
