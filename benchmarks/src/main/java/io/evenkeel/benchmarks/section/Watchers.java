package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Audience;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.EvenkeelElection;
import io.evenkeel.benchmarks.rig.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How soon does a crowd of watchers hear of a new leader, and does the crowd harm the lease? */
public record Watchers(Plan plan) implements Section {
    private static final int CROWD = 1_000;
    private static final int WARM_UP_TRIALS = 4;
    private static final long REST_MILLIS = 100;

    @Override
    public void run(Lab lab, Report report) throws Exception {
        EvenkeelElection election = new EvenkeelElection(lab, plan.lease());
        election.fill();
        Samples told = report.attempt("1,000 watchers", () -> measure(lab, election, CROWD, report))
                .orElse(Samples.NONE);
        report.atMost("1,000 watchers: ms until the last is told, 95th", told.percentile(95), 100);
        report.attempt("10,000 watchers", () -> measure(lab, election, 10 * CROWD, report));
    }

    /** All watch n1, which leads after every second change, so its lease is renewed under their weight. */
    private Samples measure(Lab lab, EvenkeelElection election, int size, Report report) throws Exception {
        String what = String.format(Locale.ROOT, "%,d watchers: ", size);
        if (!election.events().awaitLeader().equals("n1")) {
            election.change();
        }
        long began = System.nanoTime();
        List<Double> millis = new ArrayList<>();
        try (Audience audience = new Audience(lab, election.port("n1"), size)) {
            int trials = plan.trials(20);
            for (int trial = -Math.min(WARM_UP_TRIALS, trials); trial < trials; trial++) {
                Thread.sleep(REST_MILLIS);
                Election.Change change = election.change();
                long last = audience.lastToldOf(change.elected().who());
                if (trial >= 0) {
                    millis.add((last - change.drained().nanos()) / 1e6);
                }
            }
            // A hand-over starts a fresh lease, so only a longer turn shows that renewals get through.
            Thread.sleep(plan.lease().multipliedBy(2).toMillis());
            report.value(what + "refused as too many", (double) audience.refused());
            report.atMost(what + "streams broken", (double) audience.broken(), 0);
            report.atMost(what + "leases lost", election.leasesLostSince(began), 0);
        }
        return report.figure(what + "end of the drain until the last is told, ms", Samples.of(millis));
    }
}
