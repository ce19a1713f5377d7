package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Election;
import io.evenkeel.benchmarks.rig.Entrant;
import io.evenkeel.benchmarks.rig.Entrants;
import io.evenkeel.benchmarks.rig.Lab;
import java.util.List;

/**
 * How long is there no leader in a planned change?
 *
 * <p>Not like for like: etcd's clock starts at the signal to {@code etcdctl}, a little before it lets go.
 */
public record Gap(Plan plan) implements Section {
    /** The JIT compiler takes up a method at its 200th call. */
    private static final int WARM_UP_PER_TRIAL = 5;

    /** etcd brings a new watch up to date only every 100 ms, and until then tells it nothing. */
    private static final long REST_MILLIS = 250;

    private record Gaps(Samples cold, Samples warm) {}

    @Override
    public void run(Lab lab, Report report) {
        Entrants entrants = new Entrants(lab);
        Gaps ours = measure(entrants.evenkeel(plan.lease(), plan.gapNodes), report);
        if (plan.peers.contains(Plan.Tuning.DEFAULT)) {
            List<Gaps> peers = entrants.defaults().stream()
                    .map(peer -> measure(peer, report))
                    .toList();
            compare("Cold", ours.cold(), peers.get(0).cold(), peers.get(1).cold(), report);
            compare("Warm", ours.warm(), peers.get(0).warm(), peers.get(1).warm(), report);
        }
        if (plan.peers.contains(Plan.Tuning.TUNED)) {
            for (Entrant peer : entrants.tuned(plan.zooKeeperTicks)) {
                report.value(
                        "Warm: Evenkeel's median over that of " + peer.name(),
                        ours.warm().median() / measure(peer, report).warm().median());
            }
        }
    }

    private static void compare(String age, Samples ours, Samples etcd, Samples curator, Report report) {
        report.atMost(age + ": Evenkeel's median over etcd's", ours.median() / etcd.median(), 1);
        report.value(age + ": Evenkeel's median over Curator's", ours.median() / curator.median());
    }

    private Gaps measure(Entrant entrant, Report report) {
        int trials = plan.trials(40);
        int warmFrom = trials * WARM_UP_PER_TRIAL;
        Series series = new Series(entrant.name(), entrant.elections(), report);
        List<Double> gaps = series.run(warmFrom + trials, (election, index) -> {
            election.fill();
            Thread.sleep(index < trials || index >= warmFrom ? REST_MILLIS : 0);
            Election.Change change = election.change();
            return change.elected().millisSince(change.drained().nanos());
        });
        return new Gaps(
                report.figure(
                        entrant.name() + ", cold, ms",
                        Samples.of(gaps.stream().limit(trials).toList())),
                report.figure(
                        entrant.name() + ", warm, ms",
                        Samples.of(gaps.stream().skip(warmFrom).toList())));
    }
}
