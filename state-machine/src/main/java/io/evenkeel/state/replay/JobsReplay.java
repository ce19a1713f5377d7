package io.evenkeel.state.replay;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.placement.Balancer;
import io.evenkeel.state.placement.CostRule;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Feeds the state machine a trace of nodes and one of named jobs, a row to a cycle, and carries out each hand-over at
 * once. The job in column j starts on node j mod N. Memory does not grow with the rows.
 */
public final class JobsReplay {
    /** Like a node, a job goes by its place. All its numbers have the same length, so they sort as the columns do. */
    private static final int FIRST_NUMBER = 100_000;

    private final ReplayedCluster cluster;
    private final List<String> names;
    private final List<String> ids;
    private final List<CostRule> rules;
    private final JobsScoreboard scoreboard;
    private final int[] holders;

    /**
     * @param settings from {@link PolicySettings#defaults}
     * @throws IllegalArgumentException with the cause, for too many columns or settings that contradict each other
     */
    public JobsReplay(List<String> nodes, List<String> jobs, Settings settings) {
        if (jobs.isEmpty() || jobs.size() > Limits.MAX_NAMED_JOBS) {
            throw new IllegalArgumentException(
                    "a replay has 1 to " + Limits.MAX_NAMED_JOBS + " jobs, not " + jobs.size());
        }
        names = List.copyOf(jobs);
        ids = IntStream.range(0, jobs.size())
                .mapToObj(job -> Integer.toString(FIRST_NUMBER + job))
                .toList();
        cluster = new ReplayedCluster(nodes, ids, settings);
        rules = nodes.stream().map(node -> new CostRule()).toList();
        holders = ids.stream()
                .map(id -> Objects.requireNonNull(cluster.state.jobs().get(id)))
                .mapToInt(job -> cluster.columnOf(job.getHolder()))
                .toArray();
        scoreboard = new JobsScoreboard(nodes.size(), holders);
        settle(nodes.size());
    }

    /**
     * Replays one row, and returns the transfers decided on it.
     *
     * @param background each node's load without the jobs, 0 to 100, or NaN for a missing sample; not kept
     * @param costs each job's, or NaN where it was not measured, and its last cost stands; not kept
     */
    public List<Transfer> row(double[] background, double[] costs) {
        if (background.length != rules.size() || costs.length != ids.size()) {
            throw new IllegalArgumentException("a row has " + rules.size() + " loads and " + ids.size() + " costs");
        }
        long row = scoreboard.rows();
        double[] loads = scoreboard.add(background, costs, holders);
        Map<String, JobState> logged = cluster.state.jobs();
        measure(costs, logged);
        int maxBytes = CostRule.maxBytes(loads.length);
        cluster.cycle(
                loads,
                (sample, node) ->
                        sample.putAllJobCosts(rules.get(node).changes(sample.getNode(), logged, Map.of(), maxBytes)));
        List<Transfer> transfers = new ArrayList<>();
        for (JobState job : cluster.state.jobs().values()) {
            if (job.hasIntent()) {
                int column = Integer.parseInt(job.getName()) - FIRST_NUMBER;
                transfers.add(cluster.release(row, job, names.get(column)));
                holders[column] = cluster.columnOf(job.getIntent().getTarget());
                scoreboard.addTransfer();
            }
        }
        if (!transfers.isEmpty()) {
            cluster.place();
        }
        return transfers;
    }

    public JobsResult result() {
        return scoreboard.result();
    }

    /** The trace is of a cluster that has been running, so its nodes must not count as newcomers. */
    private void settle(int nodes) {
        double[] missing = new double[nodes];
        Arrays.fill(missing, Double.NaN);
        for (int cycle = 0; cycle < Balancer.LONGEST_WAIT_CYCLES; cycle++) {
            cluster.cycle(missing, (sample, node) -> {});
        }
    }

    private void measure(double[] costs, Map<String, JobState> logged) {
        List<Map<String, Double>> byNode = new ArrayList<>();
        rules.forEach(rule -> byNode.add(new LinkedHashMap<>()));
        for (int job = 0; job < costs.length; job++) {
            byNode.get(holders[job]).put(ids.get(job), costs[job]);
        }
        for (int node = 0; node < rules.size(); node++) {
            rules.get(node).observe(byNode.get(node), logged);
        }
    }
}
