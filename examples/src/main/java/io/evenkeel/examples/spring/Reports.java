package io.evenkeel.examples.spring;

import io.evenkeel.Leadership;
import io.evenkeel.spring.LeaderOnly;
import java.time.Instant;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
class Reports {
    private final JdbcTemplate database;

    Reports(JdbcTemplate database) {
        this.database = database;
    }

    @Scheduled(cron = "${report.cron:0 0 2 * * *}", zone = "UTC")
    @LeaderOnly("report")
    @Transactional
    void report(Leadership leadership, Instant scheduledAt) {
        long token = leadership.token();
        if (database.update("UPDATE report_fence SET token = ? WHERE token <= ?", token, token) == 0) {
            throw new IllegalStateException("another instance leads now");
        }
        // Keyed by the firing, so that a repeat after a crash adds no second row.
        database.update("MERGE INTO report KEY (due_millis) VALUES (?, ?)", scheduledAt.toEpochMilli(), token);
    }
}
