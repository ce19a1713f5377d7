package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job's part of a history. Each job is judged by itself, since those granted together share a token. */
record JobHistory(String job, List<Event> events, List<Turn> turns, List<Outage> outages) {
    private static final int LEASES_TO_RECOVER = 3;

    /** The default job comes first, and is there even if nothing happened to it. */
    static List<JobHistory> allIn(List<Event> events) {
        Map<String, List<Event>> named = events.stream()
                .filter(event -> !event.isOfDefaultJob())
                .collect(Collectors.groupingBy(Event::job, TreeMap::new, Collectors.toList()));
        // Faults excuse every job's outages, and the last event says how long one that is still open has lasted.
        List<Event> common = new ArrayList<>(events.stream()
                .filter(event -> event.is(Kind.FAULT) || event.is(Kind.OVER) || event.is(Kind.SETTLED))
                .toList());
        events.stream()
                .reduce((earlier, later) -> later)
                .ifPresent(
                        last -> common.add(new Event(last.nanos(), Event.HARNESS, Jobs.DEFAULT, Kind.NOTE, 0, 0, "")));
        List<JobHistory> all = new ArrayList<>();
        List<Event> ofDefault = events.stream().filter(Event::isOfDefaultJob).toList();
        all.add(new JobHistory(Jobs.DEFAULT, ofDefault, Turn.allIn(ofDefault), Outage.allIn(ofDefault)));
        named.forEach((job, own) -> all.add(new JobHistory(
                job,
                own,
                Turn.allIn(own),
                Outage.allIn(Stream.concat(own.stream(), common.stream())
                        .sorted(Comparator.comparingLong(Event::nanos))
                        .toList()))));
        return all;
    }

    List<Violation> untimedViolations() {
        return Stream.concat(Overlaps.in(turns).stream(), TokenOrder.in(turns, events).stream())
                .map(violation -> new Violation(violation.nanos(), named(violation.text())))
                .toList();
    }

    List<Violation> longOutages(long leaseNanos) {
        return outages.stream()
                .filter(outage -> outage.unexcusedNanos() > LEASES_TO_RECOVER * leaseNanos)
                .map(outage -> Violation.at(
                        outage.untilNanos(),
                        named("an outage outlasted its fault by %.2f leases"),
                        (double) outage.unexcusedNanos() / leaseNanos))
                .toList();
    }

    boolean isDefault() {
        return job.equals(Jobs.DEFAULT);
    }

    /** The text, under the job's name unless that is the default. */
    String named(String text) {
        return isDefault() || text.isEmpty() ? text : job + ": " + text;
    }
}
