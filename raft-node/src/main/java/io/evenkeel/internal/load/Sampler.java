package io.evenkeel.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.LoadSource;
import io.evenkeel.WorkMeter;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.JobCosts.Coverage;
import io.evenkeel.internal.threads.ElasticPool;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns whatever the load source does into a sample, in time. The source is asked one question at a time on one thread,
 * so a stuck source holds that thread and no more. It is interrupted only by {@link #close()}.
 */
public final class Sampler implements AutoCloseable {
    private static final long CLOSE_WAIT_MILLIS = 200;

    private final String id;
    private final Machine machine;
    private final Signals signals;
    private final LoadSource source;
    private final double cpuWeight;
    private final LongSupplier starvedMillis;
    private final ExecutorService reader;
    private final ScheduledThreadPoolExecutor timer;

    private final JobCosts jobCosts = new JobCosts();
    private final ElasticPool figures;

    private volatile Supplier<OptionalDouble> reported = OptionalDouble::empty;
    private @Nullable CompletableFuture<Sample> pending;
    private long askedNanos;
    private boolean closed;

    /** The allowance of CPU, which the reader looks up at most once for each sample; 0 until it has. */
    private double cores;

    /**
     * Starts measuring.
     *
     * @param own the application's source, which replaces {@code load.source}
     * @throws io.evenkeel.state.settings.SettingException if a weight names no signal
     */
    public Sampler(NodeConfig config, @Nullable LoadSource own, Map<String, LoadSource> gauges, Threads threads) {
        this.id = config.id();
        this.machine = Machine.current(config);
        this.signals = new Signals(config, machine);
        this.source = signals.combine(own, gauges);
        this.cpuWeight = signals.cpuWeight(own, gauges);
        this.starvedMillis = cpuWeight > 0 ? machine.starvation() : () -> 0;
        this.reader = Executors.newSingleThreadExecutor(threads.factory("load"));
        this.timer = new ScheduledThreadPoolExecutor(1, threads.factory("load-timer"));
        this.figures = new ElasticPool(threads.factory("cost"));
        timer.setRemoveOnCancelPolicy(true);
        reader.execute(signals::prime);
    }

    /** Returns at once, and gives {@code result} one sample within the patience: a load, or why there is none. */
    public void read(Duration patience, Consumer<Sample> result) {
        String refusal;
        synchronized (this) {
            if (closed) {
                refusal = "the node is closing";
            } else if (pending != null) {
                Duration waited = Duration.ofNanos(System.nanoTime() - askedNanos);
                refusal = "the load source has not answered for " + Durations.format(waited);
            } else {
                ask(result, patience);
                return;
            }
        }
        result.accept(missing(refusal));
    }

    /** From now on each sample says how much of the load is that job's, by the application's own figure. */
    public void costIs(String job, LoadSource figure) {
        jobCosts.addFigure(job, figure, figures);
    }

    /** Likewise, by the CPU time of the work's threads, if the load is of a kind that this is a part of. */
    public void costIsThreads(String job, WorkMeter meter) {
        LoadSource cpu =
                Rates.source(rates -> rates.of("used", meter.cpuTime().toNanos() / 1e9, System.nanoTime()) / cores());
        addCpu(job, cpu, Coverage.PARTIAL);
    }

    /** Likewise, by the CPU time of a process and its descendants. */
    public void costIsProcess(String job, long pid) {
        addCpu(job, machine.processCpu(pid), Coverage.WHOLE);
    }

    public void forgetCost(String job) {
        jobCosts.remove(job);
    }

    /** Whenever a participant's figure is present, it is the load. */
    public void prefer(Supplier<OptionalDouble> participant) {
        reported = participant;
    }

    @Override
    public void close() {
        CompletableFuture<Sample> unanswered;
        synchronized (this) {
            closed = true;
            unanswered = pending;
        }
        if (unanswered != null) {
            unanswered.complete(missing("the node is closing"));
        }
        figures.close();
        figures.interrupt();
        reader.shutdownNow();
        timer.shutdownNow();
        try {
            reader.awaitTermination(CLOSE_WAIT_MILLIS, MILLISECONDS);
            timer.awaitTermination(CLOSE_WAIT_MILLIS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void addCpu(String job, LoadSource cpu, Coverage coverage) {
        if (cpuWeight == 0) {
            return;
        }
        jobCosts.addCpu(job, () -> cpuWeight * cpu.load(), coverage);
        synchronized (this) {
            // A rate needs two readings. With one taken now, the turn's first sample has its cost.
            if (!closed && pending == null) {
                reader.execute(() -> JobCosts.ask(cpu));
            }
        }
    }

    private double cores() throws UnknownLoad {
        if (cores == 0) {
            cores = machine.cores();
        }
        return cores;
    }

    private void ask(Consumer<Sample> result, Duration patience) {
        CompletableFuture<Sample> question = new CompletableFuture<>();
        var unused = question.thenAccept(result);
        pending = question;
        askedNanos = System.nanoTime();
        Future<?> deadline = timer.schedule(
                () -> question.complete(missing("the load source took longer than " + Durations.format(patience))),
                patience.toNanos(),
                NANOSECONDS);
        reader.execute(() -> {
            Sample sample = measure();
            deadline.cancel(false);
            synchronized (this) {
                pending = null;
            }
            question.complete(sample);
        });
    }

    private Sample measure() {
        Sample.Builder sample = Sample.newBuilder().setNode(id);
        OptionalDouble told;
        try {
            told = reported.get();
            sample.setLoad((told.isPresent() ? new Signal("the participant", told::getAsDouble) : source).load());
            sample.setStarvedMillis(starvedMillis.getAsLong());
        } catch (Throwable e) {
            return missing(e instanceof UnknownLoad ? String.valueOf(e.getMessage()) : e.toString());
        }
        cores = 0;
        // A participant's figure is on a scale of its own, which CPU time is no part of.
        jobCosts.addTo(sample, told.isEmpty());
        return sample.build();
    }

    private Sample missing(String problem) {
        return Sample.newBuilder().setNode(id).setProblem(Limits.clip(problem)).build();
    }
}
