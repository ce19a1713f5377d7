package io.evenkeel.state.replay;

import java.util.Arrays;

/**
 * The yardstick for policies. A row's strain is what the leader bears above comfort, less what the best node would;
 * a transfer costs a fixed price. It is the same whatever the settings, so that their results can be compared.
 */
final class Scoreboard {
    static final double COMFORT = 50;
    static final double TRANSFER_PRICE = 300;

    private final double[] loads;

    /** For each node, the rows for which its load still stands, this one included. */
    private final int[] standing;

    /** For each node, the least that any sequence of leaders which ends with it could have cost so far. */
    private final double[] cheapest;

    private double strain;
    private double firstNodeStrain;
    private double gapStrain;
    private double firstNodeGapStrain;
    private long transfers;
    private long rows;

    Scoreboard(int nodes) {
        loads = new double[nodes];
        standing = new int[nodes];
        cheapest = new double[nodes];
        Arrays.fill(loads, 100);
        Arrays.fill(cheapest, 1, nodes, Double.POSITIVE_INFINITY);
    }

    void add(double[] row, double leaderCost, int leader) {
        for (int i = 0; i < row.length; i++) {
            if (!Double.isNaN(row[i])) {
                loads[i] = row[i];
                standing[i] = 1 + Result.STANDING_ROWS;
            } else if (standing[i] > 0 && --standing[i] == 0) {
                loads[i] = 100;
            }
        }
        double least = Math.max(COMFORT, min(loads) + leaderCost);
        double byTransfer = rows == 0 ? Double.POSITIVE_INFINITY : min(cheapest) + TRANSFER_PRICE;
        for (int i = 0; i < row.length; i++) {
            cheapest[i] = Math.min(cheapest[i], byTransfer) + (borne(i, leaderCost) - least);
        }
        strain += borne(leader, leaderCost) - least;
        firstNodeStrain += borne(0, leaderCost) - least;
        gapStrain += standing[leader] == 0 ? borne(leader, leaderCost) - least : 0;
        firstNodeGapStrain += standing[0] == 0 ? borne(0, leaderCost) - least : 0;
        rows++;
    }

    void addTransfer() {
        transfers++;
    }

    long rows() {
        return rows;
    }

    Result result() {
        double perRow = Math.max(1, rows);
        return new Result(
                rows,
                transfers,
                (strain + TRANSFER_PRICE * transfers) / perRow,
                min(cheapest) / perRow,
                firstNodeStrain / perRow,
                gapStrain / perRow,
                firstNodeGapStrain / perRow);
    }

    private double borne(int node, double leaderCost) {
        return Math.max(COMFORT, loads[node] + leaderCost);
    }

    private static double min(double[] values) {
        double least = values[0];
        for (double value : values) {
            least = Math.min(least, value);
        }
        return least;
    }
}
