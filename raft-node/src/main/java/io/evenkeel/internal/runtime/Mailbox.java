package io.evenkeel.internal.runtime;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.internal.ratis.server.RaftEvents;
import io.evenkeel.internal.status.RecentCycles;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.grpc.Status;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How other threads reach the core's. Each peer can have only so many messages waiting, so they cannot fill it. */
final class Mailbox implements RaftEvents {
    /** @param ofStorage the network still works, so the node can hand over before it stops */
    record Failure(EvenkeelException cause, boolean ofStorage) {}

    private final Queue<Consumer<Core>> events = new ConcurrentLinkedQueue<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicReference<Failure> failure = new AtomicReference<>();
    private final RecentCycles cycles = new RecentCycles();
    private final String id;
    private volatile boolean closed;
    private volatile @Nullable String divergence;
    private volatile ClusterView view = new ClusterState().view();

    Mailbox(String id) {
        this.id = id;
    }

    void post(Consumer<Core> event) {
        if (!closed) {
            events.add(event);
            changed();
        }
    }

    /** The core has ended. A node that has failed keeps its ports, and its peers keep sending. */
    void close() {
        closed = true;
        events.clear();
    }

    boolean isClosed() {
        return closed;
    }

    /** A callback of the core's, made safe to call from any thread. */
    <T> Consumer<T> onCoreThread(Consumer<T> callback) {
        return value -> post(core -> callback.accept(value));
    }

    /** Has the core write those commands, which fails unless this node is the Raft leader. */
    CompletableFuture<Outcomes> submit(Proposal proposal) {
        CompletableFuture<Outcomes> result = new CompletableFuture<>();
        Runnable refuse = () -> result.completeExceptionally(Replies.refusal(
                Status.UNAVAILABLE, id + " cannot commit: it is not the Raft leader, or has no majority"));
        if (closed || failure.get() != null) {
            refuse.run();
        } else {
            post(core -> core.submit(
                    proposal,
                    outcomes -> outcomes.ifPresentOrElse(
                            all -> result.complete(
                                    Outcomes.newBuilder().addAllOutcomes(all).build()),
                            refuse)));
        }
        return result;
    }

    /** The node must stop at once. The first cause stands. */
    void fail(EvenkeelException cause) {
        failure.compareAndSet(null, new Failure(cause, false));
        changed();
    }

    /** It stops with no hand-over, since that would rest on its state. */
    void diverged(String why) {
        divergence = why;
        fail(new EvenkeelException(
                id + " is damaged: " + why + "; start it again, and it sets its files aside and rejoins", null));
    }

    Optional<String> divergence() {
        return Optional.ofNullable(divergence);
    }

    void internalError(Throwable cause) {
        fail(new EvenkeelException(id + " stopped on an internal error: " + cause, cause));
    }

    @Override
    public void appliedEarlier(long index) {
        post(core -> core.appliedEarlier(index));
    }

    @Override
    public void applied(ClusterView next) {
        view = next;
        changed();
    }

    @Override
    public void cycleEnded(ClusterStatus status) {
        cycles.add(status);
    }

    @Override
    public void changed() {
        wakeUps.release();
    }

    @Override
    public void failed(String why, @Nullable Throwable cause) {
        failure.compareAndSet(null, new Failure(new EvenkeelException(id + " " + why, cause), true));
        changed();
    }

    void forgetReplica() {
        view = new ClusterState().view();
        cycles.clear();
    }

    ClusterView view() {
        return view;
    }

    RecentCycles cycles() {
        return cycles;
    }

    Optional<Failure> failure() {
        return Optional.ofNullable(failure.get());
    }

    void deliverTo(Core core) {
        wakeUps.drainPermits();
        for (Consumer<Core> event = events.poll(); event != null; event = events.poll()) {
            event.accept(core);
        }
    }

    void awaitUntil(long nanos) throws InterruptedException {
        wakeUps.tryAcquire(nanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
