package io.evenkeel.examples;

import static java.time.temporal.ChronoUnit.DAYS;

import io.evenkeel.Evenkeel;
import io.evenkeel.JobHandle;
import io.evenkeel.Schedule;
import java.time.Instant;
import java.util.Optional;

/** A schedule with no framework. */
final class NightlyReport {
    interface Store {
        void writeReport(Instant day, long token);
    }

    private NightlyReport() {}

    static JobHandle offer(Evenkeel node, Store store) {
        Schedule nightly = Schedule.at(
                after -> Optional.of(after.truncatedTo(DAYS).plus(1, DAYS)), // each midnight, UTC
                firing -> store.writeReport(
                        firing.scheduledAt(), firing.leadership().token()));
        return node.whileLeader("report", nightly);
    }
}
