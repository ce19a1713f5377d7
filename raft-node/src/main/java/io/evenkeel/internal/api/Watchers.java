package io.evenkeel.internal.api;

import io.evenkeel.internal.transport.Replies;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The open streams of one kind. It lives on the port's event loop. A reader that is not ready is skipped, and later
 * goes on from the last value that it was sent, so a slow one holds no memory and delays nobody.
 */
final class Watchers<T> {
    private static final long MIN_REPEAT_MILLIS = 100;

    /** What a reader gets next; empty once it has caught up. */
    @FunctionalInterface
    interface Sequence<T> {
        Optional<T> next(@Nullable T sent, T current);
    }

    private final int limit;
    private final Supplier<T> current;
    private final EventLoopGroup loop;
    private final Set<Watcher> watchers = new HashSet<>();
    private final AtomicBoolean wakeUpQueued = new AtomicBoolean();

    Watchers(int limit, Supplier<T> current, EventLoopGroup loop) {
        this.limit = limit;
        this.current = current;
        this.loop = loop;
    }

    /** For a reader that wants only the newest value. */
    void add(StreamObserver<T> stream, int repeatMillis) {
        add(stream, repeatMillis, (sent, value) -> value.equals(sent) ? Optional.empty() : Optional.of(value));
    }

    /** @param repeatMillis unsigned: how often to send the value though it has not changed; 0 for never */
    void add(StreamObserver<T> stream, int repeatMillis, Sequence<T> sequence) {
        if (watchers.size() >= limit) {
            stream.onError(Replies.refusal(Status.RESOURCE_EXHAUSTED, "this node already has " + limit + " watchers"));
            return;
        }
        Watcher watcher = new Watcher((ServerCallStreamObserver<T>) stream, sequence);
        watchers.add(watcher);
        watcher.start(repeatMillis == 0 ? 0 : Math.max(Integer.toUnsignedLong(repeatMillis), MIN_REPEAT_MILLIS));
    }

    /** May be called from any thread. */
    void changed() {
        if (wakeUpQueued.compareAndSet(false, true)) {
            onLoop(() -> {
                wakeUpQueued.set(false);
                if (!watchers.isEmpty()) {
                    T value = current.get();
                    List.copyOf(watchers).forEach(watcher -> watcher.send(value));
                }
            });
        }
    }

    void close() {
        onLoop(() -> List.copyOf(watchers).forEach(watcher -> {
            watcher.forget();
            watcher.stream.onError(Replies.refusal(Status.UNAVAILABLE, "the node is closing"));
        }));
    }

    private void onLoop(Runnable task) {
        if (!loop.isShuttingDown()) {
            loop.execute(task);
        }
    }

    private final class Watcher {
        private final ServerCallStreamObserver<T> stream;
        private final Sequence<T> sequence;
        private @Nullable T sent;
        private @Nullable Future<?> repeats;

        Watcher(ServerCallStreamObserver<T> stream, Sequence<T> sequence) {
            this.sequence = sequence;
            this.stream = stream;
        }

        void start(long repeatMillis) {
            stream.setOnCancelHandler(this::forget);
            stream.setOnReadyThreshold(1_024);
            stream.setOnReadyHandler(() -> send(current.get()));
            if (repeatMillis > 0) {
                repeats = loop.scheduleWithFixedDelay(this::repeat, repeatMillis, repeatMillis, TimeUnit.MILLISECONDS);
            }
            send(current.get());
        }

        private void repeat() {
            T value = current.get();
            if (isReady()) {
                write(sequence.next(sent, value).orElse(value));
                send(value);
            }
        }

        void send(T value) {
            while (isReady()) {
                Optional<T> next = sequence.next(sent, value);
                if (next.isEmpty()) {
                    return;
                }
                write(next.get());
            }
        }

        private boolean isReady() {
            return stream.isReady() && watchers.contains(this);
        }

        private void write(T value) {
            sent = value;
            stream.onNext(value);
        }

        void forget() {
            watchers.remove(this);
            if (repeats != null) {
                repeats.cancel(false);
            }
        }
    }
}
