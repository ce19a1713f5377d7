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
    private static final int LEASES_TO_RECOVER = 3;

    private final List<Event> events;
    private final long leaseNanos;
    private final List<Turn> turns;
    private final List<Outage> outages;
    private final Digests digests;

    /** The events are in the order in which they happened. */
    public Judgement(List<Event> events, Duration lease) {
        this.events = events;
        this.leaseNanos = lease.toNanos();
        this.turns = Turn.allIn(events);
        this.outages = Outage.allIn(events);
        this.digests = Digests.in(events);
    }

    /** What must not happen however slow the machine is. */
    public List<Violation> untimedViolations() {
        List<Violation> violations = new ArrayList<>(Overlaps.in(turns));
        violations.addAll(TokenOrder.in(turns, events));
        violations.addAll(digests.violations());
        violations.addAll(Mishaps.in(events));
        return violations;
    }

    /** Those, and outages that last too long, which a starved machine can cause by itself. */
    public List<Violation> violations() {
        List<Violation> violations = untimedViolations();
        outages.stream()
                .filter(outage -> outage.unexcusedNanos() > LEASES_TO_RECOVER * leaseNanos)
                .map(outage -> Violation.at(
                        outage.untilNanos(), "an outage outlasted its fault by %.2f leases", leases(outage)))
                .forEach(violations::add);
        violations.sort(Comparator.comparingLong(Violation::nanos));
        return violations;
    }

    public List<Event> events() {
        return events;
    }

    public List<Turn> turns() {
        return turns;
    }

    public List<Outage> outages() {
        return outages;
    }

    public long count(Kind kind) {
        return events.stream().filter(event -> event.is(kind)).count();
    }

    public String summary() {
        double worst = outages.stream().mapToDouble(this::leases).max().orElse(0);
        return String.join(
                "\n",
                "faults: " + count(Kind.FAULT) + " " + tally(Kind.FAULT, text -> text.split(" ", 2)[0]),
                "aimed at a hand-over: " + count(Kind.AIMED) + " " + tally(Kind.AIMED, text -> text),
                "turns: " + turns.size() + ", of which " + count(Kind.DRAINING) + " ended with a drain",
                "writes: " + count(Kind.ACCEPTED) + " taken, " + count(Kind.REFUSED) + " refused as stale",
                "digests compared: " + digests.comparisons(),
                String.format(Locale.ROOT, "most that an outage outlasted its fault: %.2f leases", worst),
                "violations: " + violations().size());
    }

    private Map<String, Long> tally(Kind kind, Function<String, String> name) {
        return events.stream()
                .filter(event -> event.is(kind))
                .collect(Collectors.groupingBy(event -> name.apply(event.text()), TreeMap::new, Collectors.counting()));
    }

    private double leases(Outage outage) {
        return (double) outage.unexcusedNanos() / leaseNanos;
    }
}
