package io.evenkeel.state.replay;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Optional;

/**
 * Feeds a trace to the state machine, one row to a cycle, and carries out each hand-over at once. The first column
 * leads first, and ties go to the earlier column. Memory does not grow with the rows.
 */
public final class Replay {
    private final ReplayedCluster cluster;
    private final Scoreboard scoreboard;
    private final int nodes;
    private int leader;

    /**
     * @param settings from {@link PolicySettings#defaults}
     * @throws IllegalArgumentException with the cause, for too many columns or settings that contradict each other
     */
    public Replay(List<String> columns, Settings settings) {
        cluster = new ReplayedCluster(columns, List.of(Jobs.DEFAULT), settings);
        nodes = columns.size();
        scoreboard = new Scoreboard(nodes);
    }

    /**
     * Replays one row, and returns the transfer decided on it, if any.
     *
     * @param loads each column's own load, 0 to 100, or NaN for a missing sample; not kept
     * @param leaderCost added to the leader's load, without the policy being told
     */
    public Optional<Transfer> row(double[] loads, double leaderCost) {
        if (loads.length != nodes) {
            throw new IllegalArgumentException("a row has " + nodes + " loads, not " + loads.length);
        }
        long row = scoreboard.rows();
        scoreboard.add(loads, leaderCost, leader);
        double[] borne = loads.clone();
        borne[leader] = Math.min(100, borne[leader] + leaderCost);
        cluster.cycle(borne, (sample, node) -> {});
        JobState job = cluster.state.defaultJob();
        if (!job.hasIntent()) {
            return Optional.empty();
        }
        Transfer transfer = cluster.release(row, job, Jobs.DEFAULT);
        cluster.place();
        leader = cluster.columnOf(job.getIntent().getTarget());
        scoreboard.addTransfer();
        return Optional.of(transfer);
    }

    /** The column that leads on the next row. */
    public int leader() {
        return leader;
    }

    public Result result() {
        return scoreboard.result();
    }
}
