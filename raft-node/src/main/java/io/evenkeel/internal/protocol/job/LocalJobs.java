package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.SessionLease;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Pass;
import io.evenkeel.state.job.Jobs;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the jobs that this process offers or holds. A step looks only at those with something under way. One that is
 * merely offered, or merely led, costs nothing until the log, the application or the node's own state wakes it.
 */
public final class LocalJobs {
    /** What can make every job leave. While the node is left behind, each new entry may show a rival. */
    private record Conditions(boolean nodeLeaves, long tokenFloor, long leftBehindAtIndex) {}

    private final Turn.Shared shared;
    private final Map<String, LocalJob> byName = new HashMap<>();
    private final Set<LocalJob> active = new LinkedHashSet<>();
    /** Those that lead, with nothing else under way. */
    private final Set<LocalJob> steady = new LinkedHashSet<>();

    private final Backlog backlog = new Backlog();
    private final OfferSync offers = new OfferSync();

    private Map<String, JobState> seen = Map.of();
    private @Nullable Conditions conditions;
    private @Nullable SessionLease sessionLease;
    private long leasedSession;
    private long awaitedHandover;

    /** @param sightings what this node has heard from another's session */
    public LocalJobs(GapMeter gaps, LongFunction<Optional<Sighting>> sightings) {
        this.shared = new Turn.Shared(gaps, sightings, new BatchTimer(), new BatchTimer());
    }

    public void offer(String name, double priority) {
        job(name).offer(priority);
        offers.changed(name);
    }

    /** A job that is held is handed over first. */
    public void withdraw(String name) {
        LocalJob job = job(name);
        job.offer(null);
        wake(job);
        offers.changed(name);
    }

    /** Why the application forbids this node to lead that one job; empty if it does not. */
    public void veto(String name, String why) {
        job(name).veto(why);
        wake(job(name));
    }

    public void resign(Lease lease, Departure why) {
        wakeTurnOf(lease).ifPresent(turn -> job(lease.job()).resign(why));
    }

    /** The application is out of reach, and may count on the deadline that it has. */
    public void abandon(Lease lease) {
        wakeTurnOf(lease).ifPresent(Turn::abandon);
    }

    /** While a run is in hand, a move that is not urgent waits for it, however long. */
    public void setRunning(Lease lease, boolean running) {
        wakeTurnOf(lease).ifPresent(turn -> turn.setRunning(running));
    }

    /** The mark is logged within moments, and at the latest with the release. */
    public void mark(Lease lease, long value) {
        wakeTurnOf(lease).ifPresent(turn -> turn.annotations.setMark(value));
    }

    public void passed(Pass pass) {
        LocalJob job = job(Jobs.DEFAULT);
        job.passed(pass);
        wake(job);
    }

    /** Wakes each of that session's jobs that has changed in the log, and begins a turn for each new grant. */
    @SuppressWarnings(
            "ReferenceEquality") // The view keeps its map, and each job in it, for as long as that is unchanged.
    public void observe(Step step, long session) {
        if (seen == step.view.jobs()) {
            return;
        }
        Map<String, JobState> before = seen;
        seen = step.view.jobs();
        awaitedHandover = 0;
        for (JobState logged : seen.values()) {
            if (session != 0 && logged.getIntent().getTargetSession() == session) {
                awaitedHandover = Math.max(awaitedHandover, logged.getIntent().getNumber());
            }
            if (logged != before.get(logged.getName())) {
                offers.changed(logged.getName());
                if (session != 0 && logged.getSession() == session) {
                    LocalJob job = job(logged.getName());
                    job.granted(step, logged);
                    if (!active.contains(job)) {
                        steady.remove(job);
                        backlog.add(job);
                    }
                }
            }
        }
    }

    /** Says so if some of the offers wait for room in the cluster. */
    public Optional<String> warning() {
        return offers.warning();
    }

    /** The newest hand-over that is meant for this process; 0 if there is none. */
    public long awaitedHandover() {
        return awaitedHandover;
    }

    /** Of this process's last turn at the default job. After a pass it is ahead of the replica's. */
    public long defaultToken() {
        LocalJob job = byName.get(Jobs.DEFAULT);
        return job == null ? 0 : job.lastToken();
    }

    public boolean needSession() {
        return hasDormantTurns() || activeTurns().anyMatch(Turn::needsSession);
    }

    /** Extends the lease and steps the turns. {@code nodeLeaves} says why the node gives up all its jobs, if it does. */
    public void step(Step step, long session, long deadlineNanos, Optional<Departure> nodeLeaves) {
        SessionLease lease = extend(step, session, deadlineNanos);
        Conditions present = new Conditions(
                nodeLeaves.isPresent(),
                step.view.tokens().getFloor(),
                step.lag.isLeftBehind(step.now) ? step.view.index() : -1);
        if (!present.equals(conditions)) {
            conditions = present;
            queueSteady();
        }
        backlog.admit(step, active);
        for (Iterator<LocalJob> jobs = active.iterator(); jobs.hasNext(); ) {
            LocalJob job = jobs.next();
            String unavailable = job.unavailable();
            job.step(step, session, lease, nodeLeaves);
            if (!unavailable.equals(job.unavailable())) {
                offers.changed(job.name);
            }
            if (job.isSteady()) {
                jobs.remove();
                backlog.remove(job);
                steady.add(job);
            } else if (job.isIdle()) {
                jobs.remove();
                backlog.remove(job);
                if (job.offer().isEmpty()) {
                    byName.remove(job.name);
                }
            }
        }
        backlog.wake(step);
        if (hasDormantTurns()) {
            step.wakeAt(lease.latestNanos());
        }
        offers.step(step, byName);
    }

    /** Whether a closing node has done what it can about its grants. */
    public boolean areGivenUp(Step step) {
        return !hasDormantTurns() && activeTurns().allMatch(turn -> turn.isDoneWith(step));
    }

    /** A lease that has lapsed stays ended, with every turn that shared it. Later turns share a new one. */
    private SessionLease extend(Step step, long session, long deadlineNanos) {
        if (sessionLease != null && leasedSession == session) {
            sessionLease.extend(deadlineNanos, step.now);
            if (sessionLease.remainingAt(step.now) > 0) {
                return sessionLease;
            }
        }
        queueSteady();
        backlog.admitAll(active);
        leasedSession = session;
        sessionLease = new SessionLease(deadlineNanos);
        return sessionLease;
    }

    private void wake(LocalJob job) {
        steady.remove(job);
        backlog.remove(job);
        active.add(job);
    }

    private boolean hasDormantTurns() {
        return !steady.isEmpty() || !backlog.isEmpty();
    }

    private void queueSteady() {
        // Clearing an empty set still goes through the table that it once needed.
        if (!steady.isEmpty()) {
            steady.forEach(backlog::add);
            steady.clear();
        }
    }

    private Stream<Turn> activeTurns() {
        return active.stream().flatMap(job -> job.turn().stream());
    }

    private Optional<Turn> wakeTurnOf(Lease lease) {
        Optional<Turn> found = Optional.ofNullable(byName.get(lease.job()))
                .flatMap(LocalJob::turn)
                .filter(turn -> turn.token == lease.token());
        found.ifPresent(turn -> wake(job(lease.job())));
        return found;
    }

    private LocalJob job(String name) {
        return byName.computeIfAbsent(name, key -> new LocalJob(key, shared));
    }
}
