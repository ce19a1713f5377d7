package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import io.evenkeel.proto.internal.Sample;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * How much of the load is each named job's, for the jobs that this node leads. Any thread may add or remove one. The
 * sampler's thread reads them, and runs none of the application's code for it.
 */
final class JobCosts {
    /** Below this many points of load a job is idle, and its clock is read only now and then. */
    private static final double IDLE = 0.05;

    private static final int IDLE_ROUNDS = 8;

    /** A rise of the load by this many points may be an idle job's that has woken. */
    private static final double RISE = 5;

    private final Map<String, Cost> costs = new ConcurrentHashMap<>();
    private long round;
    private double loadAtLastFullRound;

    void addCpu(String job, LoadSource cpu) {
        costs.put(job, new Cpu(cpu));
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
            double points = cost instanceof Cpu && !withCpu ? Double.NaN : cost.read(full);
            if (!Double.isNaN(points)) {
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

    private interface Cost {
        /** NaN while it is unknown. */
        double read(boolean evenIfIdle);
    }

    private static final class Cpu implements Cost {
        private final LoadSource source;
        private double last = Double.NaN;

        Cpu(LoadSource source) {
            this.source = source;
        }

        @Override
        public double read(boolean evenIfIdle) {
            if (evenIfIdle || !(last < IDLE)) {
                last = ask(source);
            }
            return last;
        }
    }

    /** Gives the answer to the previous round's question, so that a figure which hangs costs nothing but itself. */
    private static final class Figure implements Cost {
        private final LoadSource source;
        private final Executor asker;
        private CompletableFuture<Double> answer = CompletableFuture.completedFuture(Double.NaN);

        Figure(LoadSource source, Executor asker) {
            this.source = source;
            this.asker = asker;
        }

        @Override
        public double read(boolean evenIfIdle) {
            double last = answer.getNow(Double.NaN);
            if (answer.isDone()) {
                answer = CompletableFuture.supplyAsync(() -> ask(source), asker);
            }
            return last;
        }
    }
}
