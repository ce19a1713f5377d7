package io.evenkeel.state.job;

import io.evenkeel.proto.internal.JobState;

/** Sums over some named jobs. They are kept in whole thousandths, so the order of adding makes no difference. */
public final class Share {
    /** Jobs that cost next to nothing are spread by count, not by the noise in their measurements. */
    private static final double LEAST_WEIGHT = 1;

    private int count;
    private int uncosted;
    private long measured;
    private long learned;
    private long weight;

    public static boolean isCosted(JobState job) {
        return job.hasCost() || job.getLearnedCost() > 0;
    }

    /** 0 where nothing is known. */
    public static double costOf(JobState job) {
        return job.getCost() + job.getLearnedCost();
    }

    /** What a job with a cost counts for in an even spread. */
    public static double weightOf(JobState job) {
        return Math.max(LEAST_WEIGHT, costOf(job));
    }

    public int count() {
        return count;
    }

    public int uncosted() {
        return uncosted;
    }

    public double measuredCost() {
        return measured / 1_000.0;
    }

    public double learnedCost() {
        return learned / 1_000.0;
    }

    public double cost() {
        return measuredCost() + learnedCost();
    }

    /** Of the jobs that have a cost. */
    public double weight() {
        return weight / 1_000.0;
    }

    /** What a job with no cost counts for beside these. */
    public double typicalWeight() {
        return count == uncosted ? LEAST_WEIGHT : weight() / (count - uncosted);
    }

    void add(JobState job, int times) {
        count += times;
        if (isCosted(job)) {
            measured += times * Math.round(job.getCost() * 1_000);
            learned += times * Math.round(job.getLearnedCost() * 1_000);
            weight += times * Math.round(weightOf(job) * 1_000);
        } else {
            uncosted += times;
        }
    }
}
