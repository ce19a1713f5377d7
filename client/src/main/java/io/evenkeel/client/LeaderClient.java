package io.evenkeel.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.JobNames;
import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and watches the leader of any job. It moves to another endpoint when one is dead, silent or knows no leader, and
 * never reports a token older than one it has seen for that job. Safe to share between threads; one is enough for an
 * application. A job that nobody offers has no leader, and a malformed name is an IllegalArgumentException.
 */
public final class LeaderClient implements AutoCloseable {
    /** Twice as many as a cluster can have at once. */
    private static final int MAX_JOBS_REMEMBERED = 20_000;

    private final Connections connections;
    private final Timing timing;
    private final LoadingCache<String, JobQuery> jobs =
            CacheBuilder.newBuilder().maximumSize(MAX_JOBS_REMEMBERED).build(CacheLoader.from(JobQuery::new));
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private final Set<Runnable> readerAborts = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Endpoint preferred;
    private volatile boolean closed;

    private LeaderClient(Builder builder) {
        connections = new Connections(builder.endpoints, builder.tlsDir);
        timing = new Timing(builder.patience, builder.timeout);
    }

    /** A plaintext client with default timing, for endpoints written as {@code host:port,host:port}. */
    public static LeaderClient of(String endpoints) {
        return builder(endpoints).build();
    }

    public static Builder builder(String endpoints) {
        return new Builder(Connections.parse(endpoints));
    }

    /**
     * Asks who leads now. Empty if no endpoint that answers knows of a live lease.
     *
     * @throws UnreachableException if no endpoint answers
     */
    public Optional<KnownLeader> leader() throws InterruptedException {
        return leader(JobNames.DEFAULT);
    }

    /** As {@link #leader()}, for that job. */
    public Optional<KnownLeader> leader(String job) throws InterruptedException {
        requireOpen();
        Optional<KnownLeader> leader = askPreferred(query(job));
        if (leader.isPresent()) {
            return leader;
        }
        CompletableFuture<Optional<KnownLeader>> first = new CompletableFuture<>();
        LeaderWatcher watcher = new LeaderWatcher() {
            @Override
            public void onLeader(Optional<KnownLeader> found) {
                first.complete(found);
            }

            @Override
            public void onUnreachable(UnreachableException cause) {
                first.completeExceptionally(cause);
            }
        };
        try {
            return await(
                    job, first, watcher, timing.timeout().plus(timing.patience().multipliedBy(2)));
        } catch (TimeoutException e) {
            throw new UnreachableException("no endpoint answered in time");
        }
    }

    /** Waits until there is a leader, through any outage. */
    public KnownLeader awaitLeader(Duration timeout) throws InterruptedException, TimeoutException {
        return awaitLeader(JobNames.DEFAULT, timeout);
    }

    /** Waits until that job has a leader, through any outage. */
    public KnownLeader awaitLeader(String job, Duration timeout) throws InterruptedException, TimeoutException {
        CompletableFuture<KnownLeader> found = new CompletableFuture<>();
        LeaderWatcher watcher = new LeaderWatcher() {
            @Override
            public void onLeader(Optional<KnownLeader> leader) {
                leader.ifPresent(found::complete);
            }

            @Override
            public void onUnreachable(UnreachableException cause) {
                if (cause.getCause() instanceof LinkageError) {
                    found.completeExceptionally(cause);
                }
            }
        };
        return await(job, found, watcher, timeout);
    }

    /** Tells the watcher who leads, now and at each change, until the watch or this client is closed. */
    public Watch watch(LeaderWatcher watcher) {
        return watch(JobNames.DEFAULT, watcher);
    }

    /** As {@link #watch(LeaderWatcher)}, for that job. */
    public synchronized Watch watch(String job, LeaderWatcher watcher) {
        requireOpen();
        CallbackQueue callbacks = new CallbackQueue(connections.workers());
        LeaderTracker tracker = new LeaderTracker(
                connections, timing, query(job), endpoint -> preferred = endpoint, callbacks, watcher);
        Watch watch = new Watch() {
            @Override
            public void close() {
                synchronized (LeaderClient.this) {
                    if (watches.remove(this)) {
                        callbacks.close();
                        connections.loop().execute(tracker::stop);
                    }
                }
            }
        };
        watches.add(watch);
        connections.loop().execute(tracker::start);
        return watch;
    }

    /** Ends every watch and read, and releases the client's connections and threads. */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            watches.forEach(Watch::close);
        }
        readerAborts.forEach(Runnable::run);
        // The watches must have stopped before their channels go.
        connections.loop().submit(() -> {}).awaitUninterruptibly();
        connections.close();
    }

    private JobQuery query(String job) {
        return jobs.getUnchecked(JobNames.check(job));
    }

    private Optional<KnownLeader> askPreferred(JobQuery job) {
        Endpoint endpoint = preferred;
        if (endpoint == null) {
            return Optional.empty();
        }
        try {
            return job.admit(LeaderServiceGrpc.newBlockingStub(endpoint.channel())
                    .withDeadlineAfter(timing.patience())
                    .getLeader(GetLeaderRequest.newBuilder().setJob(job.name()).build()));
        } catch (StatusRuntimeException e) {
            preferred = null;
            endpoint.failed(e.getStatus());
            return Optional.empty();
        }
    }

    private <T> T await(String job, CompletableFuture<T> result, LeaderWatcher watcher, Duration timeout)
            throws InterruptedException, TimeoutException {
        Runnable abort = () -> result.completeExceptionally(new IllegalStateException("the client is closed"));
        readerAborts.add(abort);
        try (Watch ignored = watch(job, watcher)) {
            return result.get(NANOSECONDS.convert(timeout), NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnreachableException failure
                    && failure.getCause() instanceof LinkageError error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            readerAborts.remove(abort);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the client is closed");
        }
    }

    /** Each method throws IllegalArgumentException, with the cause, for a value that it cannot take. */
    public static final class Builder {
        private final List<Address> endpoints;
        private @Nullable Path tlsDir;
        private Duration patience = Duration.ofSeconds(1);
        private Duration timeout = Duration.ofSeconds(5);

        private Builder(List<Address> endpoints) {
            this.endpoints = endpoints;
        }

        /** Uses mutual TLS, with the files that {@code evenkeel certs} makes for a reader or an administrator. */
        public Builder tlsDir(Path directory) {
            tlsDir = directory;
            return this;
        }

        /** How long an endpoint may be silent before the others are asked: 400 ms to an hour, 1 s unless set. */
        public Builder patience(Duration value) {
            patience = within("patience", value, 400);
            return this;
        }

        /** How long to wait for an endpoint's first answer, connecting included: up to an hour, 5 s unless set. */
        public Builder timeout(Duration value) {
            timeout = within("timeout", value, 1);
            return this;
        }

        /** Returns at once: nothing connects until the first read or watch. */
        public LeaderClient build() {
            return new LeaderClient(this);
        }

        private static Duration within(String name, Duration value, long minMillis) {
            if (value.compareTo(Duration.ofMillis(minMillis)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException(name + " is out of range; use " + minMillis + "ms to 1h");
            }
            return value;
        }
    }
}
