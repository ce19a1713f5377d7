package io.evenkeel.chaos.replace;

import io.evenkeel.chaos.check.Judgement;
import io.evenkeel.chaos.check.Violation;
import io.evenkeel.chaos.cluster.Stuck;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Replaces one of three instances after another, in each of four ways in turn. */
@Command(
        name = "replace",
        description = "Replaces instances under discovery, and exits with 1 if two lead at once, an outage lasts over"
                + " 1.5 leases, or the members are not the three that run. It needs Linux and a quiet machine.")
public final class ReplaceCommand implements Callable<Integer> {
    private static final int SIZE = 3;
    private static final double LONGEST_OUTAGE_LEASES = 1.5;
    private static final Duration LEASE = Settings.defaults(NodeSettings.ALL).get(NodeSettings.FAILOVER_TIMEOUT);

    @Option(names = "--times", description = "How many replacements.")
    private int times = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Checkout.target("chaos-tests"), "replace");
        System.out.println("Logs: " + directory);
        Journal journal = new Journal();
        long beganNanos = System.nanoTime();
        try (Instances instances = new Instances(directory, journal)) {
            replace(instances, journal);
            System.out.println("members at the end: " + instances.ids());
        } catch (Stuck onRecord) {
            // The judgement reports it.
        }
        List<Event> events = journal.events();
        Files.write(
                directory.resolve("events.txt"),
                events.stream().map(Event::line).toList());
        Judgement judgement = new Judgement(events, LEASE);
        List<Violation> violations = judgement.untimedViolations();
        violations.forEach(violation -> System.out.println("FAILED  " + violation.text()));
        Map<String, Double> outages = longestOutages(events);
        outages.forEach(
                (way, leases) -> System.out.printf(Locale.ROOT, "%s: longest outage %.2f leases%n", way, leases));
        System.out.println(judgement.count(Kind.FAULT) + " replacements, "
                + judgement.turns().size() + " turns and " + violations.size() + " violations in "
                + Duration.ofNanos(System.nanoTime() - beganNanos).toSeconds() + " s");
        return violations.isEmpty() && outages.values().stream().allMatch(leases -> leases <= LONGEST_OUTAGE_LEASES)
                ? 0
                : 1;
    }

    /** It is the leader that goes in four rounds, and then the oldest follower in four. */
    private void replace(Instances instances, Journal journal) throws IOException, InterruptedException {
        for (int i = 0; i < SIZE; i++) {
            instances.start();
        }
        String leader = instances.awaitReady();
        for (int round = 0; round < times; round++) {
            boolean surges = round % 2 == 0;
            Signal signal = round % 4 < 2 ? Signal.TERM : Signal.KILL;
            boolean ofTheLeader = round % 8 < 4;
            journal.add(
                    Kind.FAULT,
                    round,
                    "SIG" + signal + (ofTheLeader ? " to the leader, " : " to a follower, ")
                            + (surges ? "with a surge" : "one at a time"));
            if (surges) {
                instances.start();
                leader = instances.awaitReady();
            }
            List<String> ids = instances.ids();
            instances.stop(ofTheLeader ? leader : ids.get(ids.get(0).equals(leader) ? 1 : 0), signal);
            if (!surges) {
                instances.start();
            }
            leader = instances.awaitReady();
        }
    }

    /** The longest time between two writes that the store took, in leases, by the way of replacing. Nothing is excused. */
    private static Map<String, Double> longestOutages(List<Event> events) {
        Map<String, Double> longest = new TreeMap<>();
        String way = "";
        long lastNanos = 0;
        for (Event event : events) {
            if (event.is(Kind.FAULT)) {
                way = event.text();
            } else if (event.is(Kind.ACCEPTED)) {
                if (!way.isEmpty()) {
                    longest.merge(way, (double) (event.nanos() - lastNanos) / LEASE.toNanos(), Math::max);
                }
                lastNanos = event.nanos();
            }
        }
        return longest;
    }
}
