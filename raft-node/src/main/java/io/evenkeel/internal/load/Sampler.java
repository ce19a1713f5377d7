package io.evenkeel.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.LoadSource;
import io.evenkeel.WorkMeter;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private record Cost(LoadSource source, boolean partial) {}

    private final String id;
    private final Machine machine;
    private final Signals signals;
    private final LoadSource source;
    private final double cpuWeight;
    private final LongSupplier starvedMillis;
    private final ExecutorService reader;
    private final ScheduledThreadPoolExecutor timer;

    private volatile @Nullable Cost leaderCost;
    private volatile Supplier<OptionalDouble> reported = OptionalDouble::empty;
    private @Nullable Question pending;
    private boolean closed;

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
                Duration waited = Duration.ofNanos(System.nanoTime() - pending.askedNanos);
                refusal = "the load source has not answered for " + Durations.format(waited);
            } else {
                ask(new Question(result), patience);
                return;
            }
        }
        result.accept(missing(refusal));
    }

    /** While one is set, each sample also says how much of the load is the leader's own work. */
    public void leaderCost(@Nullable LoadSource cost) {
        leaderCost = cost == null ? null : new Cost(cost, false);
    }

    /** Likewise, from the CPU time of the work's threads, if the load is of a kind that this is a part of. */
    public void meterLeaderCost(WorkMeter meter) {
        if (cpuWeight > 0) {
            LoadSource cpu = machine.cpuOf(() -> meter.cpuTime().toNanos() / 1e9);
            leaderCost = new Cost(() -> cpuWeight * cpu.load(), true);
        }
    }

    /** Whenever a participant's figure is present, it is the load. */
    public void prefer(Supplier<OptionalDouble> participant) {
        reported = participant;
    }

    /** The CPU use of a process and its descendants on the scale of this node's load, for {@link #leaderCost}. */
    public LoadSource costOf(long pid) {
        return signals.processCpu(pid);
    }

    @Override
    public void close() {
        Question unanswered;
        synchronized (this) {
            closed = true;
            unanswered = pending;
        }
        if (unanswered != null) {
            unanswered.answer(missing("the node is closing"));
        }
        reader.shutdownNow();
        timer.shutdownNow();
        try {
            reader.awaitTermination(CLOSE_WAIT_MILLIS, MILLISECONDS);
            timer.awaitTermination(CLOSE_WAIT_MILLIS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void ask(Question question, Duration patience) {
        pending = question;
        Future<?> deadline = timer.schedule(
                () -> question.answer(missing("the load source took longer than " + Durations.format(patience))),
                patience.toNanos(),
                NANOSECONDS);
        reader.execute(() -> {
            Sample sample = measure();
            deadline.cancel(false);
            synchronized (this) {
                pending = null;
            }
            question.answer(sample);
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
        Cost cost = leaderCost;
        try {
            // A participant's figure is on a scale of its own, which CPU time is no part of.
            if (cost != null && !(cost.partial() && told.isPresent())) {
                sample.setLeaderCost(new Signal("the cost of leading", cost.source()).load())
                        .setLeaderCostIsPartial(cost.partial());
            }
        } catch (UnknownLoad e) {
            // The policy estimates the cost where it is not told, and the load is good without it.
            sample.clearLeaderCost();
        }
        return sample.build();
    }

    private Sample missing(String problem) {
        return Sample.newBuilder().setNode(id).setProblem(Limits.clip(problem)).build();
    }

    private static final class Question {
        final long askedNanos = System.nanoTime();

        private final Consumer<Sample> asker;
        private final AtomicBoolean answered = new AtomicBoolean();

        Question(Consumer<Sample> asker) {
            this.asker = asker;
        }

        void answer(Sample sample) {
            if (!answered.getAndSet(true)) {
                asker.accept(sample);
            }
        }
    }
}
