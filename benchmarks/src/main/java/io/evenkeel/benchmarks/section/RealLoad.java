package io.evenkeel.benchmarks.section;

import static io.evenkeel.benchmarks.app.Neighbour.COMPILE;
import static io.evenkeel.benchmarks.app.Neighbour.COMPRESSION;
import static io.evenkeel.benchmarks.app.Neighbour.DISK_WRITER;
import static io.evenkeel.benchmarks.app.Neighbour.MEMORY_HOG;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.benchmarks.app.EvenkeelApp;
import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.Neighbour;
import io.evenkeel.benchmarks.app.Workload;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Database;
import io.evenkeel.benchmarks.rig.EvenkeelElection;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.PlainJvm;
import io.evenkeel.benchmarks.rig.Quota;
import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;

/**
 * Is real work done sooner when the leader may move? Two clusters lead the same work side by side, and the same
 * neighbours visit both. One never moves, and its loads are recorded.
 */
public record RealLoad(Plan plan) implements Section {
    private static final int QUOTA_PERCENT = 30;
    private static final int LENGTH_SECONDS = 90;

    /** @param machine 0 for the first leader's */
    private record Visit(Neighbour neighbour, int machine, int fromSecond, int untilSecond) {}

    /** Each machine is busy for about two fifths of the time. Two visits are too short to be worth a move. */
    private static final List<Visit> VISITS = List.of(
            new Visit(COMPRESSION, 0, 3, 6),
            new Visit(COMPILE, 0, 12, 34),
            new Visit(MEMORY_HOG, 1, 16, 28),
            new Visit(DISK_WRITER, 2, 32, 44),
            new Visit(COMPRESSION, 1, 38, 60),
            new Visit(MEMORY_HOG, 2, 52, 55),
            new Visit(DISK_WRITER, 0, 62, 74),
            new Visit(COMPILE, 2, 66, 88));

    /** @param machines from the first leader's on */
    private record Cluster(EvenkeelElection election, List<Quota> machines) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        for (Workload work : plan.work) {
            compare(lab, work, report);
        }
        report.note(("Three nodes with %d %% of a core each, for %d s. The loads of the cluster that never moves are in"
                        + " `benchmarks/target/bench/real-load-*.csv`.")
                .formatted(QUOTA_PERCENT, LENGTH_SECONDS));
    }

    private void compare(Lab lab, Workload work, Report report) throws Exception {
        String database = work == Workload.DATABASE ? Database.start(lab) : "";
        Future<Cluster> starting = lab.aside(() -> start(lab, work, database));
        Cluster fixed = start(lab, work, database);
        Cluster moving = starting.get();
        List<String> trace = new CopyOnWriteArrayList<>();
        Child recorder = lab.start("watch", fixed.election().recorder(), trace::add);
        Thread.sleep(plan.warmUp(Duration.ofSeconds(10)).toMillis());
        moving.election().mode("auto");

        long began = System.nanoTime();
        List<Future<?>> visits = new ArrayList<>();
        for (Visit visit : VISITS) {
            visits.add(lab.aside(() -> pay(lab, visit, moving, began)));
            visits.add(lab.aside(() -> pay(lab, visit, fixed, began)));
        }
        for (Future<?> visit : visits) {
            visit.get();
        }
        tell(work + ", moving", moving.election(), began, report);
        tell(work + ", never moving", fixed.election(), began, report);

        recorder.close();
        Files.write(Lab.output().resolve("real-load-" + work + ".csv"), trace);
        moving.election().end();
        fixed.election().end();
    }

    /** The groups are made first, so that the lab removes them after it has ended their processes. */
    private Cluster start(Lab lab, Workload work, String database) throws Exception {
        List<String> flags =
                List.of("-Dwork=" + work.name(), "-Dprogress=" + lab.fresh("progress"), "-Ddatabase=" + database);
        EvenkeelElection election = new EvenkeelElection(
                lab, plan.lease(), (id, settings) -> Jvm.command(flags, EvenkeelApp.class, settings));
        List<Quota> machines = new ArrayList<>();
        election.ids().forEach(id -> machines.add(lab.own(new Quota(lab))));
        election.fill();
        election.mode("advise");
        for (int i = 0; i < machines.size(); i++) {
            machines.get(i).limit(QUOTA_PERCENT);
            machines.get(i).add(election.child(election.ids().get(i)));
        }
        Collections.rotate(machines, -election.ids().indexOf(election.events().awaitLeader()));
        return new Cluster(election, machines);
    }

    private static Visit pay(Lab lab, Visit visit, Cluster cluster, long began) throws Exception {
        Path sources = Checkout.target("state-machine").resolveSibling("src/main/java");
        List<String> arguments = List.of(
                visit.neighbour().name(),
                sources.toString(),
                lab.fresh("scratch").toString());
        sleepUntil(began, visit.fromSecond());
        try (Child child =
                lab.start("neighbour", PlainJvm.command(List.of("-Xmx2g"), Neighbour.class, arguments), line -> {})) {
            cluster.machines().get(visit.machine()).add(child);
            sleepUntil(began, visit.untilSecond());
            if (child.exit().isDone()) {
                throw new IllegalStateException(visit + " ended early");
            }
        }
        return visit;
    }

    private static void sleepUntil(long began, int second) throws InterruptedException {
        NANOSECONDS.sleep(began + SECONDS.toNanos(second) - System.nanoTime());
    }

    private static void tell(String name, EvenkeelElection election, long began, Report report) throws Exception {
        long ended = began + SECONDS.toNanos(LENGTH_SECONDS);
        // Runs are done in order, so this waits for all that were due in time.
        election.events().await(ended, Event.Kind.JOB, who -> true);
        List<Double> millis = election.events().since(began, Event.Kind.JOB).stream()
                .filter(run -> run.nanos() < ended)
                .map(Event::millis)
                .toList();
        report.figure(name + ": latency, ms", Samples.of(millis));
        report.value(
                name + ": mean latency, ms",
                millis.stream().mapToDouble(Double::doubleValue).average().orElse(Double.NaN));
        report.value(
                name + ": moves",
                election.events().since(began, Event.Kind.ELECTED).size());
        report.atMost(name + ": leases lost", election.leasesLostSince(began), 0);
    }
}
