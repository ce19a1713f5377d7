package io.evenkeel.internal.api;

import io.evenkeel.internal.transport.Replies;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The open streams of one kind, by the subject that each watches. It lives on the port's event loop. A reader that is not
 * ready is skipped, and later goes on from the last value that it was sent, so a slow one holds no memory and delays
 * nobody.
 */
final class Watchers<T> {
    private static final long MIN_REPEAT_MILLIS = 100;

    /** What a reader gets next; empty once it has caught up. */
    @FunctionalInterface
    interface Sequence<T> {
        Optional<T> next(@Nullable T sent, T current);
    }

    private final int limit;
    private final Function<String, T> current;
    private final Supplier<Predicate<String>> news;
    private final EventLoopGroup loop;
    private final Map<String, Set<Watcher>> bySubject = new HashMap<>();
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicBoolean wakeUpQueued = new AtomicBoolean();

    /** For values of which any may differ after any change. */
    Watchers(int limit, Function<String, T> current, EventLoopGroup loop) {
        this(limit, current, () -> subject -> true, loop);
    }

    /** @param news picks out the subjects that may have changed since it was last asked */
    Watchers(int limit, Function<String, T> current, Supplier<Predicate<String>> news, EventLoopGroup loop) {
        this.limit = limit;
        this.current = current;
        this.news = news;
        this.loop = loop;
    }

    /** For a reader that wants only the newest value. */
    void add(String subject, StreamObserver<T> stream, int repeatMillis) {
        add(subject, stream, repeatMillis, (sent, value) -> value.equals(sent) ? Optional.empty() : Optional.of(value));
    }

    /** @param repeatMillis unsigned: how often to send the value though it has not changed; 0 for never */
    void add(String subject, StreamObserver<T> stream, int repeatMillis, Sequence<T> sequence) {
        if (count.get() >= limit) {
            stream.onError(Replies.refusal(Status.RESOURCE_EXHAUSTED, "this node already has " + limit + " watchers"));
            return;
        }
        if (count.getAndIncrement() == 0) {
            // Nobody has followed the news, so it starts again from here.
            var unused = news.get();
        }
        Watcher watcher = new Watcher(subject, (ServerCallStreamObserver<T>) stream, sequence);
        bySubject.computeIfAbsent(subject, first -> new HashSet<>()).add(watcher);
        watcher.start(repeatMillis == 0 ? 0 : Math.max(Integer.toUnsignedLong(repeatMillis), MIN_REPEAT_MILLIS));
    }

    /** May be called from any thread. */
    void changed() {
        if (count.get() > 0 && wakeUpQueued.compareAndSet(false, true)) {
            onLoop(() -> {
                wakeUpQueued.set(false);
                for (String subject :
                        bySubject.keySet().stream().filter(news.get()).toList()) {
                    T value = current.apply(subject);
                    List.copyOf(bySubject.getOrDefault(subject, Set.of())).forEach(watcher -> watcher.send(value));
                }
            });
        }
    }

    void close() {
        onLoop(() -> bySubject.values().stream().flatMap(Set::stream).toList().forEach(watcher -> {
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
        private final String subject;
        private final ServerCallStreamObserver<T> stream;
        private final Sequence<T> sequence;
        private @Nullable T sent;
        private @Nullable Future<?> repeats;
        private boolean forgotten;

        Watcher(String subject, ServerCallStreamObserver<T> stream, Sequence<T> sequence) {
            this.subject = subject;
            this.sequence = sequence;
            this.stream = stream;
        }

        void start(long repeatMillis) {
            stream.setOnCancelHandler(this::forget);
            stream.setOnReadyThreshold(1_024);
            stream.setOnReadyHandler(() -> send(current.apply(subject)));
            if (repeatMillis > 0) {
                repeats = loop.scheduleWithFixedDelay(this::repeat, repeatMillis, repeatMillis, TimeUnit.MILLISECONDS);
            }
            send(current.apply(subject));
        }

        private void repeat() {
            T value = current.apply(subject);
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
            return stream.isReady() && !forgotten;
        }

        private void write(T value) {
            sent = value;
            stream.onNext(value);
        }

        void forget() {
            if (forgotten) {
                return;
            }
            forgotten = true;
            count.decrementAndGet();
            bySubject.computeIfPresent(
                    subject, (same, others) -> others.remove(this) && others.isEmpty() ? null : others);
            if (repeats != null) {
                repeats.cancel(false);
            }
        }
    }
}
