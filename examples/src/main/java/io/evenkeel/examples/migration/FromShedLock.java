package io.evenkeel.examples.migration;

import io.evenkeel.spring.LeaderOnly;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.springframework.scheduling.annotation.Scheduled;

final class FromShedLock {
    private FromShedLock() {}

    record Before(Runnable invoices) {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @SchedulerLock(name = "invoices", lockAtMostFor = "50m", lockAtLeastFor = "1m")
        void sendInvoices() {
            invoices.run();
        }
    }

    record After(Runnable invoices) {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @LeaderOnly("invoices")
        void sendInvoices() {
            invoices.run();
        }
    }
}
