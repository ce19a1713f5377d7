package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.CuratorFleet;
import io.evenkeel.benchmarks.rig.EvenkeelFleet;
import io.evenkeel.benchmarks.rig.Fleet;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Usage;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.state.settings.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** How quickly do many jobs find new leaders, how often do they move, and what do they take to keep? */
public record ManyJobs(Plan plan) implements Section {
    private static final int TARGET_JOBS = 1_000;

    /** What is done to each cluster. */
    enum Step {
        KILL,
        DRAIN,
        RESTART;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public void run(Lab lab, Report report) throws IOException {
        // The nodes share one machine, whose load says nothing of any one. And a killed node is soon to get its share
        // back.
        List<String> settings = List.of(
                "failover-timeout=" + Durations.format(plan.lease()),
                "load.source=file",
                "load.file=" + Files.writeString(lab.fresh("load"), "20"),
                "policy.back-off=0s");
        for (int jobs : plan.jobs) {
            String size = String.format(Locale.ROOT, ", %,d jobs", jobs);
            boolean judged = jobs == TARGET_JOBS && plan.jobNodes == 3;
            new Trials("Evenkeel" + size, judged, plan, report)
                    .runOn(() -> new EvenkeelFleet(lab, plan.jobNodes, jobs, plan.jobWork, settings));
            if (plan.peers.contains(Plan.Tuning.TUNED)) {
                new Trials("Curator" + size, false, plan, report)
                        .runOn(() ->
                                new CuratorFleet(lab, plan.jobNodes, jobs, plan.zooKeeperTicks.get(0), plan.lease()));
            }
        }
        report.note("%d processes offer every job. Evenkeel's jobs are %s. Its lease and Curator's session are %s."
                .formatted(plan.jobNodes, plan.jobWork, Durations.format(plan.lease())));
    }

    /** @param judged whether the targets are for this cluster */
    private record Trials(String name, boolean judged, Plan plan, Report report) {
        void runOn(Callable<Fleet> launch) {
            report.attempt(name, () -> {
                try (Fleet fleet = launch.call()) {
                    found(fleet);
                    for (Step step : plan.steps) {
                        switch (step) {
                            case KILL -> kill(fleet);
                            case DRAIN -> drain(fleet);
                            case RESTART -> restart(fleet);
                        }
                    }
                    report.value(name + ": jobs on the busiest process at the end", fleet.held(fleet.busiest()));
                    report.figure(
                            name + ": data directory, MiB",
                            Samples.of(fleet.directories().stream()
                                    .map(Trials::mibOf)
                                    .toList()));
                    return fleet;
                }
            });
        }

        private void found(Fleet fleet) throws Exception {
            long began = System.nanoTime();
            fleet.start(fleet.ids());
            report.figure(name + ": launch until all lead, s", Samples.of((fleet.awaitAllLed() - began) / 1e9));
            fleet.settle();
            report.value(
                    name + ": moves of each job as the processes start", (double) fleet.elections() / fleet.jobs() - 1);
            report.value(name + ": jobs on the busiest process at the start", fleet.held(fleet.busiest()));
            report.figure(
                    name + ": resident, MiB",
                    Samples.of(fleet.ids().stream()
                            .map(id -> Usage.of(fleet.child(id)).residentMib())
                            .toList()));
        }

        private void kill(Fleet fleet) throws Exception {
            List<Double> millis = new ArrayList<>();
            List<Double> held = new ArrayList<>();
            for (int trial = 0; trial < plan.trials(3); trial++) {
                String victim = fleet.victim();
                // To a random point between two extensions.
                TimeUnit.NANOSECONDS.sleep(
                        ThreadLocalRandom.current().nextLong(plan.lease().toNanos() / 4));
                held.add((double) fleet.held(victim));
                long began = System.nanoTime();
                fleet.stop(victim, Signal.KILL);
                millis.add((fleet.awaitAllLedWithout(victim) - began) / 1e6);
                fleet.start(List.of(victim));
                fleet.settle();
            }
            report.figure(name + ": held by the killed process", Samples.of(held));
            Samples took = report.figure(name + ": `kill -9` until all lead, ms", Samples.of(millis));
            judge("slowest failover, in leases", took.max() / plan.lease().toMillis(), 1.25);
        }

        private void drain(Fleet fleet) throws Exception {
            List<Double> millis = new ArrayList<>();
            for (int trial = 0; trial < plan.trials(3); trial++) {
                String victim = fleet.victim();
                long began = System.nanoTime();
                fleet.drain(victim);
                millis.add((fleet.awaitAllLedWithout(victim) - began) / 1e6);
                fleet.restore(victim);
                fleet.settle();
            }
            Samples took = report.figure(name + ": drain until all lead, ms", Samples.of(millis));
            judge("slowest drain, ms", took.max(), 1_000);
        }

        /** Each process is stopped as soon as the one before is healthy again. */
        private void restart(Fleet fleet) throws Exception {
            long before = fleet.elections();
            List<Double> millis = new ArrayList<>();
            for (String id : fleet.ids()) {
                boolean holds = fleet.held(id) > 0;
                long began = System.nanoTime();
                fleet.stop(id, Signal.TERM);
                long ledNanos = fleet.awaitAllLedWithout(id);
                if (holds) {
                    millis.add((ledNanos - began) / 1e6);
                }
                fleet.start(List.of(id));
            }
            fleet.settle();
            report.figure(name + ": SIGTERM until all lead, ms", Samples.of(millis));
            double moves = (double) (fleet.elections() - before) / fleet.jobs();
            if (judged) {
                judge("moves of each job in a rolling restart", moves, 2.2);
            } else {
                report.value(name + ": moves of each job in a rolling restart", moves);
            }
        }

        private void judge(String what, double value, double limit) {
            if (judged) {
                report.atMost(name + ": " + what, value, limit);
            }
        }

        private static double mibOf(Path directory) {
            try (Stream<Path> files = Files.walk(directory)) {
                return (double) files.mapToLong(file -> file.toFile().length()).sum() / (1 << 20);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
