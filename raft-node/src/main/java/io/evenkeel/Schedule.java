package io.evenkeel;

import io.evenkeel.internal.application.ScheduleRunner;
import io.evenkeel.internal.application.ScheduleRunner.Entry;
import io.evenkeel.internal.protocol.schedule.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A job's work as tasks that fire by the wall clock, one at a time. Immutable.
 *
 * <pre>{@code
 * node.whileLeader("report", Schedule.fixedRate(Duration.ofHours(1), firing -> report(firing.leadership().token())));
 * }</pre>
 *
 * <ul>
 *   <li>A hand-over lets the run in hand finish, and the successor goes on with the next firing: none is skipped or
 *       repeated. A move for load, or at an operator's request, waits however long. Any other, such as a shutdown,
 *       waits for {@code drain-timeout}.
 *   <li>After a crash, each task's latest firing that is not known to be done runs once. It may be a repeat.
 *   <li>Of a task's firings that come during a run, only the latest runs.
 *   <li>A task that throws is logged, and its firing counts as done.
 *   <li>A run is interrupted only when the lease has ended.
 * </ul>
 */
public final class Schedule implements LeaderWork {
    /** What to do at each firing. */
    @FunctionalInterface
    public interface Task {
        void run(Firing firing) throws Exception;
    }

    private final List<Entry> entries;

    private Schedule(List<Entry> entries) {
        this.entries = entries;
    }

    /**
     * Fires at fixed times, such as those of a cron expression.
     *
     * @param next gives the first time after its argument, if there is one, and gives the same on every node
     */
    public static Schedule at(Function<Instant, Optional<Instant>> next, Task task) {
        Objects.requireNonNull(next);
        return of(new Trigger.Timetable(afterMillis -> firstAfter(afterMillis, next)), task);
    }

    /** Fires when the job is first led, and then once a period. */
    public static Schedule fixedRate(Duration period, Task task) {
        return fixedRate(Instant.EPOCH, period, task);
    }

    /** Likewise, but on this node not before that time. */
    public static Schedule fixedRate(Instant notBefore, Duration period, Task task) {
        return of(new Trigger.Interval(millisOf(period), false, notBefore.toEpochMilli()), task);
    }

    /** Fires when the job is first led, and then that long after the end of each run. */
    public static Schedule fixedDelay(Duration delay, Task task) {
        return fixedDelay(Instant.EPOCH, delay, task);
    }

    /** Likewise, but on this node not before that time. */
    public static Schedule fixedDelay(Instant notBefore, Duration delay, Task task) {
        return of(new Trigger.Interval(millisOf(delay), true, notBefore.toEpochMilli()), task);
    }

    /**
     * Both as one job. A job remembers only one time, so after a move a rate or delay that shares it goes on from the
     * next multiple of its period since 1970.
     */
    public Schedule and(Schedule other) {
        return new Schedule(
                Stream.concat(entries.stream(), other.entries.stream()).toList());
    }

    /**
     * Runs until the turn ends.
     *
     * @throws IllegalArgumentException unless this is the leadership that {@code whileLeader} gave, on that thread
     */
    @Override
    public void run(Leadership leadership) {
        ScheduleRunner.run(entries, leadership);
    }

    private static Schedule of(Trigger trigger, Task task) {
        return new Schedule(List.of(new Entry(trigger, Objects.requireNonNull(task))));
    }

    private static long millisOf(Duration interval) {
        if (interval.compareTo(Duration.ofMillis(1)) < 0 || interval.toDays() > 36_500) {
            throw new IllegalArgumentException("a rate or delay is 1 ms to 100 years, not " + interval);
        }
        return interval.toMillis();
    }

    private static long firstAfter(long afterMillis, Function<Instant, Optional<Instant>> next) {
        Instant after = Instant.ofEpochMilli(afterMillis);
        long millis = next.apply(after).map(Instant::toEpochMilli).orElse(Trigger.NEVER);
        if (millis <= afterMillis) {
            throw new IllegalStateException("a schedule must give a time at least 1 ms after " + after + ", not "
                    + Instant.ofEpochMilli(millis));
        }
        return millis;
    }
}
