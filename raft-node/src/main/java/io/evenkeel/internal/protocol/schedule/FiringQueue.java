package io.evenkeel.internal.protocol.schedule;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The firings of one turn at a job. They run one at a time and in order, so that one time says how far all the job's
 * tasks have got. Of a task's firings that are overdue only the latest runs, unless a hand-over is what made them late.
 */
public final class FiringQueue {
    /** A successor that finds itself later than this takes it for an outage, not a hand-over. */
    static final long MAX_CATCH_UP_MILLIS = Duration.ofMinutes(5).toMillis();

    /** Progress this far ahead came from a wrong clock. Waiting for it could silence the job for years. */
    static final long MAX_AHEAD_MILLIS = Duration.ofHours(3).toMillis();

    /** The tasks that fire at one time, by their place among the triggers. */
    public record Run(long firingMillis, List<Integer> tasks, boolean mayBeRepeat) {}

    private final List<Trigger> triggers;
    private final long[] next;

    /** An interval with the job to itself keeps its phase in the progress, which is then where it counts from. */
    private final Trigger.@Nullable Interval lone;

    /** A leader that crashed may have begun the firings up to this time. */
    private final long unsureThroughMillis;

    private long doneThroughMillis;

    /** How far a hand-over has put the schedule behind the clock. Idle time pays it off. */
    private long behindMillis;

    /** Nothing is inherited by a job that has never been led. */
    public FiringQueue(List<Trigger> triggers, @Nullable Progress inherited, long now) {
        this.triggers = List.copyOf(triggers);
        this.lone = triggers.size() == 1 && triggers.get(0) instanceof Trigger.Interval interval ? interval : null;
        this.next = triggers.stream()
                .mapToLong(trigger -> inherited == null ? trigger.first(now) : resume(trigger, inherited))
                .toArray();
        this.unsureThroughMillis = inherited == null || inherited.exact() ? Long.MIN_VALUE : now;
        if (inherited == null) {
            doneThroughMillis = now - (lone == null ? 1 : lone.periodMillis());
        } else {
            doneThroughMillis = inherited.doneThroughMillis();
            long lateMillis = now - Math.min(now, nextMillis());
            behindMillis = inherited.exact() && lateMillis <= MAX_CATCH_UP_MILLIS ? lateMillis : 0;
        }
    }

    private long resume(Trigger trigger, Progress from) {
        return lone == null
                ? trigger.firstAfter(from.doneThroughMillis())
                : lone.first(from.doneThroughMillis() + lone.periodMillis());
    }

    /** The run to begin now. If there is none, there is none before {@link #nextMillis()}. */
    public Optional<Run> due(long now) {
        skipOverdue(now);
        long firing = nextMillis();
        behindMillis = Math.min(behindMillis, now - Math.min(now, firing));
        if (firing > now) {
            return Optional.empty();
        }
        List<Integer> tasks = IntStream.range(0, next.length)
                .filter(task -> next[task] == firing)
                .boxed()
                .toList();
        return Optional.of(new Run(firing, tasks, firing <= unsureThroughMillis));
    }

    public void finished(Run run, long now) {
        for (int task : run.tasks()) {
            next[task] = triggers.get(task).following(run.firingMillis(), now);
        }
        doneThroughMillis = lone == null ? run.firingMillis() : next[0] - lone.periodMillis();
    }

    public long nextMillis() {
        return Arrays.stream(next).min().orElse(Trigger.NEVER);
    }

    /** What to leave for a successor. Only ask between runs. */
    public Progress progress(long now, boolean handingOver) {
        skipOverdue(now);
        if (lone == null) {
            doneThroughMillis = Math.max(doneThroughMillis, Math.min(now, nextMillis() - 1));
        }
        return new Progress(doneThroughMillis, handingOver && nextMillis() > unsureThroughMillis);
    }

    /** Whether this clock or an earlier one is so wrong that the schedule had better begin anew. */
    public boolean isFarAheadOf(long now) {
        return doneThroughMillis - now > MAX_AHEAD_MILLIS;
    }

    private void skipOverdue(long now) {
        long horizonMillis = now - behindMillis;
        for (int task = 0; task < next.length; task++) {
            if (next[task] < horizonMillis) {
                next[task] = triggers.get(task).latest(next[task], horizonMillis);
            }
        }
    }
}
