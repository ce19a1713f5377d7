package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.Tally;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Signal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Processes that all offer the same many jobs. A subclass says how its system starts one, and how it drains one. */
public abstract class Fleet implements AutoCloseable {
    private static final Duration CALM = Duration.ofSeconds(1);

    final Lab lab;

    private final int jobs;
    private final List<String> ids;
    private final Events events = new Events();
    private final Map<String, Child> running = new HashMap<>();
    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
    private final AtomicLong elections = new AtomicLong();

    Fleet(Lab lab, int size, int jobs) {
        this.lab = lab;
        this.jobs = jobs;
        this.ids = IntStream.rangeClosed(1, size).mapToObj(n -> "n" + n).toList();
    }

    abstract List<String> command(String id);

    /** Whether a process that holds so many has all that it is going to get. */
    abstract boolean hasItsShare(int held);

    /** The process whose loss costs the most. */
    public abstract String victim();

    public abstract void drain(String id);

    public abstract void restore(String id) throws Exception;

    /** The data directory of each server. */
    public abstract List<Path> directories();

    /** Returns once each of them could lead. */
    public final void start(List<String> some) throws Exception {
        long began = System.nanoTime();
        for (String id : some) {
            running.put(id, lab.start("jobs-" + id, command(id), line -> hear(id, line)));
        }
        for (String id : some) {
            awaitReady(id, began);
        }
    }

    public final void stop(String id, Signal signal) {
        child(id).signal(signal);
        child(id).exit().join();
        tallies.remove(id);
    }

    /** Waits until the others lead every job, and returns when the last was elected. */
    public final long awaitAllLedWithout(String id) throws Exception {
        Lab.await(
                "every job to be led",
                () -> ids.stream()
                                .filter(other -> !other.equals(id))
                                .mapToInt(this::held)
                                .sum()
                        == jobs);
        return tallies.values().stream().mapToLong(Tally::electedNanos).max().orElseThrow();
    }

    public final long awaitAllLed() throws Exception {
        return awaitAllLedWithout("");
    }

    /** Waits until each process has its share and nothing has moved for a moment, and returns when the last job did. */
    public final long settle() throws Exception {
        Lab.await(
                "the jobs to settle",
                () -> ids.stream().allMatch(id -> hasItsShare(held(id)))
                        && System.nanoTime() - awaitAllLed() > CALM.toNanos());
        return awaitAllLed();
    }

    public final int held(String id) {
        return tallies.getOrDefault(id, Tally.NONE).held();
    }

    public final String busiest() {
        return ids.stream().max(Comparator.comparingInt(this::held)).orElseThrow();
    }

    /** The turns that have begun so far, in all lives of all processes. */
    public final long elections() {
        return elections.get();
    }

    public final int jobs() {
        return jobs;
    }

    public final List<String> ids() {
        return ids;
    }

    public final Child child(String id) {
        return Objects.requireNonNull(running.get(id), id);
    }

    final void awaitReady(String id, long sinceNanos) throws Exception {
        events.await(sinceNanos, Event.Kind.READY, id::equals);
    }

    private void hear(String id, String line) {
        Event.parse(id, line).ifPresent(events::add);
        Tally.parse(line).ifPresent(tally -> {
            elections.addAndGet(
                    tally.elections() - tallies.getOrDefault(id, Tally.NONE).elections());
            tallies.put(id, tally);
        });
    }

    /** Kills the processes, so that they do not disturb what is measured next. */
    @Override
    public void close() {
        running.values().forEach(Child::close);
    }
}
