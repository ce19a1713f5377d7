package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.report.Plot;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.report.Timeline;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.Entrant;
import io.evenkeel.benchmarks.rig.Entrants;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Quota;
import io.evenkeel.chaos.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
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

    private record Trial(Timeline timeline, double recoverySeconds, double moveSeconds, int leasesLost, int newTurns) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        Entrants entrants = new Entrants(lab);
        Entrant ours = entrants.evenkeel(plan.lease());
        List<Entrant> peers = plan.peers.contains(Plan.Tuning.DEFAULT) ? entrants.defaults() : List.of();
        List<Entrant> present = Stream.concat(Stream.of(ours), peers.stream()).toList();
        int seconds = (int) plan.time(Duration.ofSeconds(20)).toSeconds();
        Map<Entrant, List<Trial>> trials = new LinkedHashMap<>();
        for (int round = 0; round < plan.trials(5); round++) {
            Map<Entrant, Trial> ended = starve(lab, present, seconds, report);
            ended.forEach((entrant, trial) ->
                    trials.computeIfAbsent(entrant, first -> new ArrayList<>()).add(trial));
            present = List.copyOf(ended.keySet());
        }
        if (!trials.isEmpty()) {
            trials.forEach((entrant, all) -> tell(entrant.name(), all, entrant.equals(ours), report));
            plot(trials);
            report.note(("%d s on %d %% of a core, shared with a busy loop. `benchmarks/target/bench/starved.svg`"
                            + " plots each system's trial with the median recovery.")
                    .formatted(seconds, QUOTA_PERCENT));
        }
    }

    /** One trial of each system, side by side and on new processes. */
    private Map<Entrant, Trial> starve(Lab lab, List<Entrant> entrants, int seconds, Report report) throws Exception {
        Map<Entrant, Subject> subjects = new LinkedHashMap<>();
        for (Entrant entrant : entrants) {
            report.attempt(entrant.name(), () -> house(lab, entrant))
                    .ifPresent(subject -> subjects.put(entrant, subject));
        }
        if (subjects.isEmpty()) {
            return Map.of();
        }
        Thread.sleep(plan.warmUp(Duration.ofSeconds(10))
                .plusSeconds(UNLOADED_SECONDS)
                .toMillis());
        long began = System.nanoTime();
        List<Child> loops = new ArrayList<>();
        for (Subject subject : subjects.values()) {
            Quota machine = Objects.requireNonNull(
                    subject.machines().get(subject.election().events().awaitLeader()));
            machine.limit(QUOTA_PERCENT);
            Child loop = lab.busyLoop();
            loops.add(loop);
            machine.add(loop);
        }
        TimeUnit.SECONDS.sleep(seconds);
        Map<Entrant, Trial> trials = new LinkedHashMap<>();
        subjects.forEach((entrant, subject) -> report.attempt(
                        entrant.name(), () -> trial(subject.election(), began, seconds))
                .ifPresent(trial -> trials.put(entrant, trial)));
        loops.forEach(Child::close);
        for (Subject subject : subjects.values()) {
            Election election = subject.election();
            election.ids().forEach(id -> election.processes(id).forEach(Child::close));
        }
        return trials;
    }

    private static Trial trial(Election election, long began, int seconds) {
        Timeline timeline = timeline(election, began, seconds);
        List<Event> turns = election.events().since(began, Event.Kind.ELECTED);
        return new Trial(
                timeline,
                timeline.recovery(2 * timeline.between(-UNLOADED_SECONDS, 0).median(), seconds),
                turns.isEmpty() ? Double.POSITIVE_INFINITY : turns.get(0).millisSince(began) / 1_000,
                election.leasesLostSince(began),
                turns.size());
    }

    private static void tell(String name, List<Trial> trials, boolean judged, Report report) {
        report.figure(name + ": job's median, unloaded, ms", medians(trials, -UNLOADED_SECONDS, 0));
        report.figure(name + ": job's median, first 10 s, ms", medians(trials, 0, 10));
        report.figure(name + ": job's median, after that, ms", medians(trials, 10, Integer.MAX_VALUE));
        Samples recovery = report.figure(
                name + ": seconds until back within 2 times unloaded",
                Samples.of(trials.stream().map(Trial::recoverySeconds).toList()));
        Samples moves = report.figure(
                name + ": seconds until another leads",
                Samples.of(trials.stream().map(Trial::moveSeconds).toList()));
        report.value(
                name + ": new turns", trials.stream().mapToInt(Trial::newTurns).sum());
        int lost = trials.stream().mapToInt(Trial::leasesLost).sum();
        if (judged) {
            report.atMost(name + ": slowest move, s", moves.max(), 5);
            report.atMost(name + ": slowest recovery, s", recovery.max(), 5);
            report.atMost(name + ": leases lost", lost, 0);
        } else {
            report.value(name + ": leases lost", lost);
        }
    }

    private static Samples medians(List<Trial> trials, int fromSecond, int untilSecond) {
        return Samples.of(trials.stream()
                .map(trial -> trial.timeline().between(fromSecond, untilSecond).median())
                .toList());
    }

    private static void plot(Map<Entrant, List<Trial>> trials) throws IOException {
        Map<String, NavigableMap<Integer, Double>> lines = new LinkedHashMap<>();
        trials.forEach((entrant, all) -> {
            Trial middle = all.stream()
                    .sorted(Comparator.comparingDouble(Trial::recoverySeconds))
                    .toList()
                    .get(all.size() / 2);
            lines.put(
                    entrant.name().substring(0, entrant.name().indexOf(',')),
                    middle.timeline().medians());
        });
        String svg = Plot.of(
                "Latency of the leader's job, median of each second",
                "Seconds since the leader's CPU was taken",
                lines);
        Files.writeString(Lab.output().resolve("starved.svg"), svg);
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
