package io.evenkeel.state.replay;

/** In each row every job bears its node's load above comfort, uncapped, and a move has its price. */
final class JobsScoreboard {
    private final int[] firstHolders;
    private final double[] standingLoads;
    private final double[] standingCosts;
    private long rows;
    private long transfers;
    private double strain;
    private double neverMovingStrain;

    JobsScoreboard(int nodes, int[] firstHolders) {
        this.firstHolders = firstHolders.clone();
        standingLoads = new double[nodes];
        standingCosts = new double[firstHolders.length];
    }

    long rows() {
        return rows;
    }

    /** For a missing figure the last one stands. Returns each node's load with its jobs; NaN where it has no sample. */
    double[] add(double[] background, double[] costs, int[] holders) {
        update(standingLoads, background);
        update(standingCosts, costs);
        rows++;
        strain += strainOf(holders);
        neverMovingStrain += strainOf(firstHolders);
        return withJobs(background, holders);
    }

    void addTransfer() {
        transfers++;
    }

    JobsResult result() {
        double cells = Math.max(1, rows * standingCosts.length);
        return new JobsResult(
                rows, transfers, (strain + Scoreboard.TRANSFER_PRICE * transfers) / cells, neverMovingStrain / cells);
    }

    private double strainOf(int[] holders) {
        double[] loads = withJobs(standingLoads, holders);
        double sum = 0;
        for (int holder : holders) {
            sum += Math.max(0, loads[holder] - Scoreboard.COMFORT);
        }
        return sum;
    }

    private double[] withJobs(double[] background, int[] holders) {
        double[] loads = background.clone();
        for (int job = 0; job < holders.length; job++) {
            loads[holders[job]] += standingCosts[job];
        }
        return loads;
    }

    private static void update(double[] standing, double[] fresh) {
        for (int i = 0; i < standing.length; i++) {
            standing[i] = Double.isNaN(fresh[i]) ? standing[i] : fresh[i];
        }
    }
}
