package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.job.Jobs;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * How much of the load is each job's, for the jobs that this node leads. Any thread may add or remove one, and the
 * sampler's thread reads them. The policy judges the default job cycle by cycle, so its cost is read afresh each time.
 * Named jobs can be thousands, so theirs may be older.
 */
final class JobCosts {
    /** Below this many points of load a job is idle, and its clock is read only now and then. */
    private static final double IDLE = 0.05;

    private static final int IDLE_ROUNDS = 8;

    /** A rise of the load by this many points may be an idle job's that has woken. */
    private static final double RISE = 5;

    /** Whether a measurement takes in all of a job's work, or the policy has to learn the rest. */
    enum Coverage {
        WHOLE,
        PARTIAL
    }

    private final Map<String, Cost> costs = new ConcurrentHashMap<>();
    private long round;
    private double loadAtLastFullRound;

    void addCpu(String job, LoadSource cpu, Coverage coverage) {
        costs.put(job, new Cpu(cpu, coverage));
    }

    void addFigure(String job, LoadSource figure, Executor asker) {
        costs.put(job, new Figure(figure, asker));
    }

    void remove(String job) {
        costs.remove(job);
    }

    /** @param withCpu whether CPU time is on the scale of this sample's load */
    void addTo(Sample.Builder sample, boolean withCpu) {
        boolean full = ++round % IDLE_ROUNDS == 0 || sample.getLoad() - loadAtLastFullRound >= RISE;
        loadAtLastFullRound = full ? sample.getLoad() : Math.min(loadAtLastFullRound, sample.getLoad());
        costs.forEach((job, cost) -> {
            boolean isDefault = job.equals(Jobs.DEFAULT);
            double points = cost instanceof Cpu && !withCpu
                    ? Double.NaN
                    : isDefault ? ask(cost.source) : cost.readCheaply(full);
            if (Double.isNaN(points)) {
                return;
            }
            if (isDefault) {
                sample.setLeaderCost(points)
                        .setLeaderCostIsPartial(cost instanceof Cpu cpu && cpu.coverage == Coverage.PARTIAL);
            } else {
                sample.putJobCosts(job, points);
            }
        });
    }

    /** NaN if the source does not know. */
    static double ask(LoadSource source) {
        try {
            return new Signal("a job's cost", source).load();
        } catch (UnknownLoad e) {
            return Double.NaN;
        }
    }

    private abstract static class Cost {
        final LoadSource source;

        Cost(LoadSource source) {
            this.source = source;
        }

        /** NaN while it is unknown. */
        abstract double readCheaply(boolean evenIfIdle);
    }

    private static final class Cpu extends Cost {
        final Coverage coverage;
        private double last = Double.NaN;

        Cpu(LoadSource source, Coverage coverage) {
            super(source);
            this.coverage = coverage;
        }

        @Override
        double readCheaply(boolean evenIfIdle) {
            if (evenIfIdle || !(last < IDLE)) {
                last = ask(source);
            }
            return last;
        }
    }

    /** Gives the answer to the previous round's question, so that a figure which hangs costs nothing but itself. */
    private static final class Figure extends Cost {
        private final Executor asker;
        private CompletableFuture<Double> answer = CompletableFuture.completedFuture(Double.NaN);

        Figure(LoadSource source, Executor asker) {
            super(source);
            this.asker = asker;
        }

        @Override
        double readCheaply(boolean evenIfIdle) {
            double last = answer.getNow(Double.NaN);
            if (answer.isDone()) {
                answer = CompletableFuture.supplyAsync(() -> ask(source), asker);
            }
            return last;
        }
    }
}
