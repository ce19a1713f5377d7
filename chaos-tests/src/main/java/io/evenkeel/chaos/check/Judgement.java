package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the checks make of one history. */
public final class Judgement {

    private final List<Event> events;
    private final long leaseNanos;
    private final List<JobHistory> jobs;
    private final Digests digests;

    /** The events are in the order in which they happened. */
    public Judgement(List<Event> events, Duration lease) {
        this.events = events;
        this.leaseNanos = lease.toNanos();
        this.jobs = JobHistory.allIn(events);
        this.digests = Digests.in(events);
    }

    /** What must not happen however slow the machine is. */
    public List<Violation> untimedViolations() {
        List<Violation> violations = new ArrayList<>();
        jobs.forEach(job -> violations.addAll(job.untimedViolations()));
        violations.addAll(digests.violations());
        violations.addAll(Mishaps.in(events));
        return violations;
    }

    /** Those, and outages that last too long, which a starved machine can cause by itself. */
    public List<Violation> violations() {
        List<Violation> violations = untimedViolations();
        jobs.forEach(job -> violations.addAll(job.longOutages(leaseNanos)));
        violations.sort(Comparator.comparingLong(Violation::nanos));
        return violations;
    }

    public List<Event> events() {
        return events;
    }

    /** The default job's. */
    public List<Turn> turns() {
        return jobs.get(0).turns();
    }

    public List<Turn> turnsOfNamedJobs() {
        return jobs.stream().skip(1).flatMap(job -> job.turns().stream()).toList();
    }

    /** The default job, and any other for which a promise was broken. */
    List<JobHistory> jobsWorthReading() {
        return jobs.stream()
                .filter(job -> job.isDefault()
                        || !job.untimedViolations().isEmpty()
                        || !job.longOutages(leaseNanos).isEmpty())
                .toList();
    }

    public long count(Kind kind) {
        return events.stream().filter(event -> event.is(kind)).count();
    }

    public String summary() {

        return String.join(
                "\n",
                "faults: " + count(Kind.FAULT) + " " + tally(Kind.FAULT, text -> text.split(" ", 2)[0]),
                "aimed at a hand-over: " + count(Kind.AIMED) + " " + tally(Kind.AIMED, text -> text),
                "turns: " + turns().size() + ", of which " + count(Kind.DRAINING) + " ended with a drain",
                "turns of " + (jobs.size() - 1) + " named jobs: "
                        + turnsOfNamedJobs().size() + ", of which " + count(Kind.HUNG) + " hung",
                "withdrawals that took jobs out of the state: " + withdrawalsThatTookEffect(),
                "records in the history: "
                        + String.join("", tally(Kind.MOVES, text -> text).keySet()),
                "writes: " + count(Kind.ACCEPTED) + " taken, " + count(Kind.REFUSED) + " refused as stale",
                "digests compared: " + digests.comparisons(),
                String.format(
                        Locale.ROOT,
                        "most that an outage outlasted its fault: %.2f leases; of a named job, %.2f",
                        worstLeases(jobs.subList(0, 1)),
                        worstLeases(jobs.subList(1, jobs.size()))),
                "violations: " + violations().size());
    }

    private Map<String, Long> tally(Kind kind, Function<String, String> name) {
        return events.stream()
                .filter(event -> event.is(kind))
                .collect(Collectors.groupingBy(event -> name.apply(event.text()), TreeMap::new, Collectors.counting()));
    }

    private long withdrawalsThatTookEffect() {
        long count = 0;
        boolean awaited = false;
        for (Event event : events) {
            count += awaited && event.is(Kind.JOBS_LEFT) ? 1 : 0;
            awaited = !event.is(Kind.JOBS_LEFT)
                    && (awaited || (event.is(Kind.FAULT) && event.text().startsWith("withdraw")));
        }
        return count;
    }

    private double worstLeases(List<JobHistory> some) {
        return some.stream()
                .flatMap(job -> job.outages().stream())
                .mapToDouble(outage -> (double) outage.unexcusedNanos() / leaseNanos)
                .max()
                .orElse(0);
    }
}
