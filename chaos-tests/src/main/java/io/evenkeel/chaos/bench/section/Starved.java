package io.evenkeel.chaos.bench.section;

import io.evenkeel.chaos.bench.app.Event;
import io.evenkeel.chaos.bench.report.Plot;
import io.evenkeel.chaos.bench.report.Report;
import io.evenkeel.chaos.bench.report.Samples;
import io.evenkeel.chaos.bench.report.Timeline;
import io.evenkeel.chaos.bench.rig.Election;
import io.evenkeel.chaos.bench.rig.Entrant;
import io.evenkeel.chaos.bench.rig.Entrants;
import io.evenkeel.chaos.bench.rig.Lab;
import io.evenkeel.chaos.bench.rig.Quota;
import io.evenkeel.chaos.process.Child;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What becomes of the leader's job when its machine runs out of CPU?
 *
 * <p>Not like for like, in the peers' favour: their servers stay outside the quota, while Evenkeel's node is inside.
 */
public record Starved(Plan plan) implements Section {
    private static final int QUOTA_PERCENT = 10;
    private static final int UNLOADED_SECONDS = 5;

    private record Subject(Election election, Map<String, Quota> machines) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        Entrants entrants = new Entrants(lab);
        Entrant ours = entrants.evenkeel(plan.lease());
        List<Entrant> peers = plan.peers.contains(Plan.Tuning.DEFAULT) ? entrants.defaults() : List.of();
        Map<Entrant, Subject> subjects = new LinkedHashMap<>();
        for (Entrant entrant : Stream.concat(Stream.of(ours), peers.stream()).toList()) {
            report.attempt(entrant.name(), () -> house(lab, entrant))
                    .ifPresent(subject -> subjects.put(entrant, subject));
        }
        if (subjects.isEmpty()) {
            return;
        }
        Thread.sleep(plan.warmUp(Duration.ofSeconds(10))
                .plusSeconds(UNLOADED_SECONDS)
                .toMillis());

        long began = System.nanoTime();
        for (Subject subject : subjects.values()) {
            Quota machine = Objects.requireNonNull(
                    subject.machines().get(subject.election().events().awaitLeader()));
            machine.limit(QUOTA_PERCENT);
            machine.add(lab.busyLoop());
        }
        int seconds = (int) plan.time(Duration.ofSeconds(30)).toSeconds();
        TimeUnit.SECONDS.sleep(seconds);

        Map<String, NavigableMap<Integer, Double>> lines = new LinkedHashMap<>();
        subjects.forEach((entrant, subject) -> {
            Timeline timeline = timeline(subject.election(), began, seconds);
            String name = entrant.name();
            Samples unloaded = report.figure(name + ": job, unloaded, ms", timeline.between(-UNLOADED_SECONDS, 0));
            report.figure(name + ": job, first 10 s, ms", timeline.between(0, 10));
            report.figure(name + ": job, after that, ms", timeline.between(10, Integer.MAX_VALUE));
            double recovery = timeline.recovery(2 * unloaded.median(), seconds);
            double lost = report.attempt(name + ": leases lost", () ->
                            (double) subject.election().leasesLostSince(began))
                    .orElse(Double.NaN);
            if (entrant.equals(ours)) {
                report.atMost(name + ": seconds until back within 2 times unloaded", recovery, 10);
                report.atMost(name + ": leases lost", lost, 0);
            } else {
                report.value(name + ": seconds until back within 2 times unloaded", recovery);
                report.value(name + ": leases lost", lost);
            }
            report.value(
                    name + ": new turns",
                    subject.election().events().since(began, Event.Kind.ELECTED).size());
            lines.put(name.substring(0, name.indexOf(',')), timeline.medians());
        });
        String svg = Plot.of(
                "Latency of the leader's job, median of each second",
                "Seconds since the leader's CPU was taken",
                lines);
        Files.writeString(Lab.output().resolve("starved.svg"), svg);
        report.note(
                "%d s on %d %% of a core, shared with a busy loop. The plot is `chaos-tests/target/bench/starved.svg`."
                        .formatted(seconds, QUOTA_PERCENT));
    }

    /** The groups are made first, so that the lab removes them after it has ended their processes. */
    private static Subject house(Lab lab, Entrant entrant) throws Exception {
        Election election = entrant.elections().call();
        Map<String, Quota> machines = new HashMap<>();
        election.ids().forEach(id -> machines.put(id, lab.own(new Quota(lab))));
        election.fill();
        election.work();
        for (var machine : machines.entrySet()) {
            for (Child process : election.processes(machine.getKey())) {
                machine.getValue().add(process);
            }
        }
        return new Subject(election, machines);
    }

    private static Timeline timeline(Election election, long began, int seconds) {
        Timeline timeline = new Timeline();
        for (Event run : election.events().since(began - TimeUnit.SECONDS.toNanos(UNLOADED_SECONDS), Event.Kind.JOB)) {
            double second = run.millisSince(began) / 1_000;
            if (second < seconds) {
                timeline.add(second, run.millis());
            }
        }
        return timeline;
    }
}
