package io.evenkeel.internal.runtime;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.protocol.Core;
import io.evenkeel.internal.protocol.Replica;
import io.evenkeel.internal.ratis.server.RaftEvents;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.Limits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How other threads reach the core's. What peers send is kept as the newest value, so they cannot fill it. */
final class Mailbox implements RaftEvents {
    /** The replica, with when this node last applied a fresh entry. */
    record Applied(Replica replica, @Nullable Long newsNanos) {}

    private final Queue<Consumer<Core>> events = new ConcurrentLinkedQueue<>();
    private final Map<String, Sample> reports = new ConcurrentHashMap<>();
    private final AtomicReference<Release> offer = new AtomicReference<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicReference<EvenkeelException> failure = new AtomicReference<>();
    private final String id;
    private volatile Applied applied = new Applied(Replica.loaded(new ClusterState().view(), System.nanoTime()), null);

    Mailbox(String id) {
        this.id = id;
    }

    void post(Consumer<Core> event) {
        events.add(event);
        changed();
    }

    /** Wakes nobody: a sample is not needed until the next cycle. */
    void report(Sample sample) {
        Sample.Builder bounded =
                Sample.newBuilder().setNode(sample.getNode()).setProblem(Limits.clip(sample.getProblem()));
        if (sample.hasLoad()) {
            bounded.setLoad(sample.getLoad());
        }
        if (sample.hasLeaderCost()) {
            bounded.setLeaderCost(sample.getLeaderCost());
        }
        reports.put(sample.getNode(), bounded.build());
    }

    void offer(Release release) {
        offer.set(release);
        changed();
    }

    /** The node cannot go on. The first cause stands. */
    void fail(EvenkeelException cause) {
        failure.compareAndSet(null, cause);
        changed();
    }

    @Override
    public void applied(Replica replica, boolean isNews) {
        applied = new Applied(replica, isNews ? Long.valueOf(System.nanoTime()) : applied.newsNanos());
        changed();
    }

    @Override
    public void changed() {
        wakeUps.release();
    }

    @Override
    public void failed(String why, Throwable cause) {
        fail(new EvenkeelException(id + " " + why, cause));
    }

    Applied latest() {
        return applied;
    }

    Optional<EvenkeelException> failure() {
        return Optional.ofNullable(failure.get());
    }

    void deliverTo(Core core) {
        wakeUps.drainPermits();
        for (Consumer<Core> event = events.poll(); event != null; event = events.poll()) {
            event.accept(core);
        }
        for (String node : List.copyOf(reports.keySet())) {
            core.reported(Objects.requireNonNull(reports.remove(node)));
        }
        Optional.ofNullable(offer.getAndSet(null)).ifPresent(core::offered);
    }

    void awaitUntil(long nanos) throws InterruptedException {
        wakeUps.tryAcquire(nanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
