package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.JobState;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the jobs that this process offers or holds. A step looks only at those with a turn, or a rest, under way. */
public final class LocalJobs {
    private final GapMeter gaps;
    private final SortedMap<String, LocalJob> byName = new TreeMap<>();
    private final Map<String, LocalJob> active = new LinkedHashMap<>();
    private final OfferSync offers = new OfferSync();
    private @Nullable Map<String, JobState> seen;
    private long awaitedHandover;

    public LocalJobs(GapMeter gaps) {
        this.gaps = gaps;
    }

    public void offer(String name, double priority) {
        job(name).offer(priority);
        offers.changed();
    }

    /** A job that is held is handed over first. */
    public void withdraw(String name) {
        LocalJob job = job(name);
        job.offer(null);
        active.put(name, job);
        offers.changed();
    }

    public void resign(Lease lease, Departure why) {
        turnOf(lease).ifPresent(turn -> job(lease.job()).resign(why));
    }

    /** The application is out of reach, and may count on the deadline that it has. */
    public void abandon(Lease lease) {
        turnOf(lease).ifPresent(Turn::abandon);
    }

    /** While a run is in hand, a move for load waits for it, however long. */
    public void setRunning(Lease lease, boolean running) {
        turnOf(lease).ifPresent(turn -> turn.setRunning(running));
    }

    /** The mark is logged within moments, and at the latest with the release. */
    public void mark(Lease lease, long value) {
        turnOf(lease).ifPresent(turn -> turn.annotations.setMark(value));
    }

    /** Begins a turn for each new grant to that session. */
    @SuppressWarnings("ReferenceEquality") // The view keeps its map for as long as no job changes.
    public void observe(Step step, long session) {
        if (seen == step.view.jobs()) {
            return;
        }
        seen = step.view.jobs();
        offers.changed();
        awaitedHandover = 0;
        for (JobState logged : session == 0 ? List.<JobState>of() : seen.values()) {
            if (logged.getSession() == session) {
                LocalJob job = job(logged.getName());
                job.granted(step, logged);
                active.put(job.name, job);
            } else if (logged.getIntent().getTargetSession() == session) {
                awaitedHandover = Math.max(awaitedHandover, logged.getIntent().getNumber());
            }
        }
    }

    /** The newest hand-over that is meant for this process; 0 if there is none. */
    public long awaitedHandover() {
        return awaitedHandover;
    }

    public boolean needSession() {
        return awaitedHandover > 0 || turns().anyMatch(Turn::needsSession);
    }

    /** Steps every turn. {@code nodeLeaves} says why the node gives up all its jobs, if it does. */
    public void step(Step step, long session, long deadlineNanos, Optional<Departure> nodeLeaves) {
        for (Iterator<LocalJob> jobs = active.values().iterator(); jobs.hasNext(); ) {
            LocalJob job = jobs.next();
            String unavailable = job.unavailable();
            job.step(step, session, deadlineNanos, nodeLeaves);
            if (!unavailable.equals(job.unavailable())) {
                offers.changed();
            }
            if (job.isIdle()) {
                jobs.remove();
                if (job.offer().isEmpty()) {
                    byName.remove(job.name);
                }
            }
        }
        offers.step(step, byName);
    }

    /** Whether a closing node has done what it can about its grants. */
    public boolean areGivenUp(Step step) {
        return turns().allMatch(turn -> turn.isDoneWith(step));
    }

    private Stream<Turn> turns() {
        return active.values().stream().flatMap(job -> job.turn().stream());
    }

    private Optional<Turn> turnOf(Lease lease) {
        return Optional.ofNullable(byName.get(lease.job()))
                .flatMap(LocalJob::turn)
                .filter(turn -> turn.token == lease.token());
    }

    private LocalJob job(String name) {
        return byName.computeIfAbsent(name, key -> new LocalJob(key, gaps));
    }
}
