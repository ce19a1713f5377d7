package io.evenkeel.examples.scheduler;

import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** Runs each job when it falls due. Give it to {@code whileLeader} on every node. */
public final class Scheduler implements LeaderWork {
    private static final long IDLE_MILLIS = 200;

    private final JobStore store;
    private final Function<Job, String> task;

    /** The task does one job and returns its output. */
    public Scheduler(JobStore store, Function<Job, String> task) {
        this.store = store;
        this.task = task;
    }

    @Override
    public void run(Leadership leadership) throws SQLException, StaleTokenException, InterruptedException {
        store.takeOver(leadership.token());
        while (leadership.isValid()) {
            Optional<Job> due = store.nextDue(Instant.now());
            if (due.isEmpty()) {
                Thread.sleep(IDLE_MILLIS);
                continue;
            }
            String output = task.apply(due.get());
            // Clearing a drain's interrupt lets the write through pools and drivers that would give up on it.
            boolean draining = Thread.interrupted();
            store.finish(due.get(), output, leadership.token());
            if (draining) {
                return;
            }
        }
    }
}
