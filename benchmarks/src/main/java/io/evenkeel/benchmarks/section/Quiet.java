package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.rig.Disturbances;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.Entrant;
import io.evenkeel.benchmarks.rig.Entrants;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Which short leases hold while a writer keeps the disk busy and a loop takes one core? */
public record Quiet(Plan plan) implements Section {
    private static final long MENDING_MILLIS = 10_000;
    private static final int LOSSES_TO_EXPLAIN = 12;
    private static final Duration MUST_HOLD = Duration.ofMillis(200);

    @Override
    public void run(Lab lab, Report report) throws Exception {
        Entrants entrants = new Entrants(lab);
        List<Entrant> ours =
                plan.leases(200, 150, 100).stream().map(entrants::evenkeel).toList();
        List<Entrant> peers = plan.peers.contains(Plan.Tuning.TUNED) ? entrants.tuned(plan.zooKeeperTicks) : List.of();
        Map<Entrant, Election> elections = new LinkedHashMap<>();
        for (Entrant entrant : Stream.concat(peers.stream(), ours.stream()).toList()) {
            report.attempt(entrant.name(), entrant::open).ifPresent(election -> elections.put(entrant, election));
        }
        Duration warmUp = plan.warmUp(Duration.ofSeconds(10));
        Thread.sleep(warmUp.toMillis());

        Disturbances disturbances = new Disturbances(lab);
        lab.diskWriter();
        lab.busyLoop();
        Duration time = plan.time(Duration.ofMinutes(10));
        long began = System.nanoTime();
        for (long left = time.toMillis();
                left > 0;
                left = time.minusNanos(System.nanoTime() - began).toMillis()) {
            Thread.sleep(Math.min(left, MENDING_MILLIS));
            // etcdctl ends with its lease. This also shows that each election still has a leader to lose.
            elections.entrySet().removeIf(each -> !mend(each.getKey(), each.getValue(), began, report));
        }

        elections.forEach((entrant, election) -> {
            int changes = election.events().since(began, Event.Kind.ELECTED).size();
            if (ours.contains(entrant) && entrant.lease().compareTo(MUST_HOLD) >= 0) {
                report.atMost(entrant.name() + ": new turns", changes, 0);
            } else {
                report.value(entrant.name() + ": new turns", changes);
            }
            if (changes > 0) {
                report.keepLogs();
                election.events().since(began, Event.Kind.LOST).stream()
                        .limit(LOSSES_TO_EXPLAIN)
                        .forEach(lost -> report.note("%s: lost at %.1f s, after %s."
                                .formatted(
                                        entrant.name(), lost.millisSince(began) / 1_000, disturbances.before(lost))));
            }
            String lost = entrant.name() + ": leases lost";
            report.attempt(lost, () -> election.leasesLostSince(began)).ifPresent(count -> report.value(lost, count));
        });
        report.note(disturbances.worst());
        report.note("All side by side for %s, after %s.".formatted(Durations.format(time), Durations.format(warmUp)));
    }

    private static boolean mend(Entrant entrant, Election election, long began, Report report) {
        try {
            election.fill();
            return true;
        } catch (Exception e) {
            report.broke(
                    entrant.name() + ", after "
                            + election.events().since(began, Event.Kind.ELECTED).size() + " new turns",
                    e);
            election.end();
            return false;
        }
    }
}
