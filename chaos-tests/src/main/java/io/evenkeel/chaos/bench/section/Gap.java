package io.evenkeel.chaos.bench.section;

import io.evenkeel.chaos.bench.report.Report;
import io.evenkeel.chaos.bench.report.Samples;
import io.evenkeel.chaos.bench.rig.Election;
import io.evenkeel.chaos.bench.rig.Entrant;
import io.evenkeel.chaos.bench.rig.Entrants;
import io.evenkeel.chaos.bench.rig.Lab;
import java.util.List;

/**
 * How long is there no leader in a planned change?
 *
 * <p>Not like for like: etcd's clock starts at the signal to {@code etcdctl}, a little before it lets go.
 */
public record Gap(Plan plan) implements Section {
    private static final int WARM_UP_TRIALS = 10;
    /** etcd brings a new watch up to date only every 100 ms, and until then tells it nothing. */
    private static final long REST_MILLIS = 250;

    @Override
    public void run(Lab lab, Report report) {
        Entrants entrants = new Entrants(lab);
        Samples ours = measure(entrants.evenkeel(plan.lease()), report);
        if (plan.peers.contains(Plan.Tuning.DEFAULT)) {
            List<Samples> peers = entrants.defaults().stream()
                    .map(peer -> measure(peer, report))
                    .toList();
            report.value(
                    "Evenkeel's median over etcd's",
                    ours.median() / peers.get(0).median());
            report.atMost(
                    "Evenkeel's median over Curator's",
                    ours.median() / peers.get(1).median(),
                    1);
        }
        if (plan.peers.contains(Plan.Tuning.TUNED)) {
            for (Entrant peer : entrants.tuned(plan.zooKeeperTick)) {
                report.value(
                        "Evenkeel's median over that of " + peer.name(),
                        ours.median() / measure(peer, report).median());
            }
        }
    }

    private Samples measure(Entrant entrant, Report report) {
        int trials = plan.trials(40);
        int uncounted = Math.min(WARM_UP_TRIALS, trials);
        Series series = new Series(entrant.name(), entrant.elections(), report);
        List<Double> gaps = series.run(uncounted + trials, (election, index) -> {
            election.fill();
            Thread.sleep(REST_MILLIS);
            Election.Change change = election.change();
            return change.elected().millisSince(change.drained().nanos());
        });
        return report.figure(
                entrant.name() + ", ms",
                Samples.of(gaps.stream().skip(uncounted).toList()));
    }
}
