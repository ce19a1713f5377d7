package io.evenkeel.internal.application;

import io.evenkeel.Firing;
import io.evenkeel.Leadership;
import io.evenkeel.Schedule;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.schedule.FiringQueue;
import io.evenkeel.internal.protocol.schedule.Progress;
import io.evenkeel.internal.protocol.schedule.Trigger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link FiringQueue} for one turn, on the thread of the job's work. */
public final class ScheduleRunner {
    /** The wall clock can be set, or the machine suspended, during a wait. */
    private static final long MAX_WAIT_MILLIS = 1_000;

    public record Entry(Trigger trigger, Schedule.Task task) {}

    private final List<Entry> entries;
    private final List<Trigger> triggers;
    private final WorkThread turn;
    private final LeaseHandle handle;
    private FiringQueue firings;

    public static void run(List<Entry> entries, Leadership leadership) {
        if (!(leadership instanceof WorkThread turn) || !turn.isCurrentThread()) {
            throw new IllegalArgumentException("a Schedule runs only as the work of whileLeader, on that thread");
        }
        turn.drainWithoutInterrupt();
        new ScheduleRunner(entries, turn).lead();
    }

    private ScheduleRunner(List<Entry> entries, WorkThread turn) {
        this.entries = entries;
        this.triggers = entries.stream().map(Entry::trigger).toList();
        this.turn = turn;
        this.handle = turn.handle;
        this.firings = new FiringQueue(triggers, inherited(handle.lease()), now());
    }

    private @Nullable Progress inherited(Lease lease) {
        boolean afterFailover = lease.lapsedTurnMillis() > 0;
        if (lease.mark().isPresent()) {
            return Progress.ofMark(lease.mark().getAsLong(), afterFailover);
        }
        // The job's first leader died before its first mark was written. This is what that mark said.
        long began = lease.lapsedTurnMillis();
        return afterFailover ? new FiringQueue(triggers, null, began).progress(began, false) : null;
    }

    private void lead() {
        mark(false);
        while (turn.isStillWanted()) {
            long now = now();
            if (firings.isFarAheadOf(now)) {
                turn.warn("its schedule begins anew", new IllegalStateException("a leader's clock is hours out"));
                firings = new FiringQueue(triggers, null, now);
            }
            Optional<FiringQueue.Run> due = firings.due(now);
            if (due.isPresent()) {
                carryOut(due.get());
            } else {
                LockSupport.parkNanos(
                        TimeUnit.MILLISECONDS.toNanos(Math.min(firings.nextMillis() - now, MAX_WAIT_MILLIS)));
                Thread.interrupted();
            }
        }
        mark(true);
    }

    private void carryOut(FiringQueue.Run run) {
        Firing firing = new Firing(handle, Instant.ofEpochMilli(run.firingMillis()), run.mayBeRepeat());
        handle.setRunning(true);
        for (int task : run.tasks()) {
            // One task's interrupt is not the next one's. If it came from the end of the lease, that shows here.
            Thread.interrupted();
            if (handle.isValid()) {
                call(entries.get(task).task(), firing);
            }
        }
        firings.finished(run, now());
        mark(false);
        handle.setRunning(false);
    }

    private void call(Schedule.Task task, Firing firing) {
        try {
            task.run(firing);
        } catch (Throwable e) {
            turn.warn("the run for " + firing.scheduledAt() + " failed", e);
        }
    }

    /** A run that the end of the lease may have cut short is not done. */
    private void mark(boolean handingOver) {
        if (handle.isValid()) {
            handle.mark(firings.progress(now(), handingOver).toMark());
        }
    }

    private static long now() {
        return System.currentTimeMillis();
    }
}
