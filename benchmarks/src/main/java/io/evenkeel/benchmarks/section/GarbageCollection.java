package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.EvenkeelApp;
import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.HeapChurn;
import io.evenkeel.benchmarks.app.Order;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.EvenkeelElection;
import io.evenkeel.benchmarks.rig.Events;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.PlainJvm;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Does a leader keep its lease while its heap is under pressure and every core is taken? */
public record GarbageCollection(Plan plan) implements Section {
    private static final String LEADER = "n1";

    @Override
    public void run(Lab lab, Report report) throws Exception {
        Election election = new EvenkeelElection(lab, plan.lease(), this::command);
        election.fill();
        Events events = election.events();
        long filling = System.nanoTime();
        election.child(LEADER).tell(Order.CHURN.name());
        events.await(filling, Event.Kind.READY, LEADER::equals);
        int cores = Runtime.getRuntime().availableProcessors();
        for (int core = 0; core < cores; core++) {
            lab.busyLoop();
        }

        long began = System.nanoTime();
        Duration time = plan.time(Duration.ofMinutes(10));
        Thread.sleep(time.toMillis());
        if (election.child(LEADER).exit().isDone()) {
            throw new IllegalStateException("the leader's JVM ended");
        }

        List<Double> pauses = lengths(events.since(began, Event.Kind.PAUSE));
        report.figure("Collector's pauses, ms", Samples.of(pauses));
        report.figure(
                "Stalls of a sleeping thread, of those over 40 ms",
                Samples.of(lengths(events.since(began, Event.Kind.STALL))));
        report.value(
                "Least of the lease left after a stall, ms",
                lengths(events.since(began, Event.Kind.LEASE_LEFT)).stream()
                        .min(Double::compare)
                        .orElse(Double.NaN));
        report.value(
                "Time paused, %",
                100 * pauses.stream().mapToDouble(Double::doubleValue).sum() / (double) time.toMillis());
        report.value(
                "Turns given up in good order",
                events.since(began, Event.Kind.DRAINED).size());
        report.value("New turns", events.since(began, Event.Kind.ELECTED).size());
        report.atMost("Leases lost", election.leasesLostSince(began), 0);
        report.note(
                "%s with a %s lease, the JVM's default collector, %d MiB live in a heap of twice that, and %d busy loops."
                        .formatted(Durations.format(time), Durations.format(plan.lease()), plan.liveMib, cores));
    }

    /** The others never lead, or leadership would leave the JVM under test and the rest of the run would be idle. */
    private List<String> command(String id, List<String> settings) {
        if (id.equals(LEADER)) {
            List<String> flags = List.of(
                    "-Xmx" + 2 * plan.liveMib + "m",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-D" + HeapChurn.LIVE_MIB_PROPERTY + "=" + plan.liveMib);
            return PlainJvm.command(flags, EvenkeelApp.class, settings);
        }
        List<String> voter = new ArrayList<>(settings);
        voter.add("never-lead=true");
        return Jvm.command(List.of(), EvenkeelApp.class, voter);
    }

    private static List<Double> lengths(List<Event> events) {
        return events.stream().map(Event::millis).toList();
    }
}
