package io.evenkeel.internal.application;

import io.evenkeel.CapacityAdvice;
import io.evenkeel.EvenkeelException;
import io.evenkeel.LeadershipListener;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.transport.Replies;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one job's listeners, on an executor that keeps the calls in order. */
final class Listeners implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private interface Callback {
        void call(LeadershipListener listener) throws Exception;
    }

    private final String id;
    private final List<LeadershipListener> listeners;
    private final Executor thread;
    private final Log log;
    private final AtomicReference<Runnable> untoldAdvice = new AtomicReference<>();

    Listeners(NodeContext node, String job, List<LeadershipListener> listeners, Executor thread) {
        this.id = node.label(job);
        this.log = node.threads().log();
        this.listeners = List.copyOf(listeners);
        this.thread = thread;
    }

    @Override
    public Work begin(LeaseHandle handle) {
        CompletableFuture<?> elected =
                tell("onElected", listener -> listener.onElected(handle), e -> handle.fail(e.toString()));
        return new Work() {
            @Override
            public CompletableFuture<?> drain() {
                return CompletableFuture.allOf(
                        elected, tell("onDraining", listener -> listener.onDraining(handle), e -> {}));
            }

            @Override
            public CompletableFuture<?> revoke() {
                return tell("onRevoked", listener -> listener.onRevoked(handle), e -> {});
            }
        };
    }

    /**
     * Behind a callback that blocks, only the newest advice is kept.
     *
     * @param told those who hear it through another job, to whom this job's listeners are added
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Failures are logged where they happen.
    void advise(CapacityAdvice advice, Set<LeadershipListener> told) {
        List<LeadershipListener> untold = listeners.stream().filter(told::add).toList();
        Runnable calls = () -> callEach(untold, "onCapacityAdvice", each -> each.onCapacityAdvice(advice), e -> {});
        if (!untold.isEmpty() && untoldAdvice.getAndSet(calls) == null) {
            submit(() -> Objects.requireNonNull(untoldAdvice.getAndSet(null)).run());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures are logged where they happen.
    void failed(EvenkeelException cause, Set<LeadershipListener> told) {
        List<LeadershipListener> untold = listeners.stream().filter(told::add).toList();
        if (!untold.isEmpty()) {
            submit(() -> callEach(untold, "onFailed", each -> each.onFailed(cause), e -> {}));
        }
    }

    private CompletableFuture<?> tell(String name, Callback callback, Consumer<Throwable> failed) {
        return submit(() -> callEach(listeners, name, callback, failed));
    }

    private CompletableFuture<?> submit(Runnable calls) {
        return Replies.from(thread, Executors.callable(calls));
    }

    private void callEach(List<LeadershipListener> all, String name, Callback callback, Consumer<Throwable> failed) {
        for (LeadershipListener listener : all) {
            try {
                callback.call(listener);
            } catch (Throwable e) {
                log.warn(LOG, "{}: {} failed", id, name, e);
                failed.accept(e);
            }
        }
    }
}
