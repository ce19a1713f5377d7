package io.evenkeel.internal.application;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.CapacityAdvice;
import io.evenkeel.EvenkeelException;
import io.evenkeel.JobHandle;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.LoadSource;
import io.evenkeel.WorkMeter;
import io.evenkeel.internal.config.JobList;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.internal.threads.ElasticPool;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs that the application offers, and their turns. Any thread may offer, withdraw and read. A change takes effect
 * on the core's thread, so that the core and this class always agree on whose work a grant begins.
 */
public final class OfferedJobs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OfferedJobs.class);

    private record Turn(Lease lease, LeaseHandle handle, Application.Work work, Offer offer) {}

    private final NodeContext node;
    private final Consumer<Consumer<Core>> core;
    private final Duration closePatience;
    private final ElasticPool pool;
    private final Set<Application> made = ConcurrentHashMap.newKeySet();
    private final Map<String, Offer> open = new LinkedHashMap<>();
    private final Map<String, Turn> turns = new ConcurrentHashMap<>();
    private final Set<Offer> closing = ConcurrentHashMap.newKeySet();
    private final ExecutorService defaultCallbacks;

    private boolean ended;

    // These belong to the core's thread.
    private final Map<String, Offer> offers = new HashMap<>();
    private final StandIn standIn = new StandIn();
    private @Nullable Map<String, Lease> leases;

    public OfferedJobs(NodeContext node, Duration closePatience) {
        this.node = node;
        this.core = node.core();
        this.closePatience = closePatience;
        this.pool = new ElasticPool(node.threads().factory("jobs"));
        // A node takes no turn until the last one's callbacks have returned, so few can be waiting.
        this.defaultCallbacks = node.threads().serial("callbacks", 16);
    }

    /** Offers the jobs that the node starts with. Unless told not to, one that names none offers the default job. */
    public void start(Collection<JobSpec> jobs, boolean withoutDefault) {
        if (jobs.isEmpty() && !withoutDefault) {
            core.accept(rules -> rules.jobs().offer(Jobs.DEFAULT, node.config().priority()));
        } else {
            core.accept(rules -> standIn.set(rules, true));
            jobs.forEach(this::offer);
        }
    }

    /** Throws if this node offers the name already, offers too many, or has stopped. */
    public synchronized JobHandle offer(JobSpec job) {
        if (ended) {
            throw new IllegalStateException("cannot offer the job '" + job.name + "': the node has stopped");
        }
        JobList.checkRoom(job.name, open.keySet());
        if (open.containsKey(job.name)) {
            throw new IllegalStateException("this node already offers the job '" + job.name
                    + "'; close that offer first, or give this one a name of its own");
        }
        Offer offer = assemble(job);
        open.put(job.name, offer);
        double priority = Objects.requireNonNullElse(job.priority, node.config().priority());
        core.accept(rules -> {
            // The default job may have a turn with no work, which has to end before this work can begin.
            endTurn(rules, offer.name);
            offers.put(offer.name, offer);
            if (offer.name.equals(Jobs.DEFAULT)) {
                standIn.set(rules, false);
            }
            rules.jobs().offer(offer.name, priority);
        });
        return offer;
    }

    public Optional<Leadership> leadership(String name) {
        return Optional.ofNullable(turns.get(name))
                .<Leadership>map(Turn::handle)
                .filter(Leadership::isValid);
    }

    public void advise(CapacityAdvice advice) {
        tellEachListenerOnce((listeners, told) -> listeners.advise(advice, told));
    }

    public void failed(EvenkeelException cause) {
        tellEachListenerOnce((listeners, told) -> listeners.failed(cause, told));
    }

    public void step(Core rules, ClusterView view) {
        standIn.step(rules, view, node.config());
    }

    /** The turns under way, as the same object until one begins or ends. */
    public Map<String, Lease> leases() {
        if (leases == null) {
            leases = turns.values().stream()
                    .collect(Collectors.toUnmodifiableMap(turn -> turn.lease().job(), Turn::lease));
        }
        return leases;
    }

    public void begin(Lease lease) {
        Offer offer = Objects.requireNonNullElseGet(
                offers.get(lease.job()), () -> new Offer(lease.job(), List.of(), () -> {}));
        LeaseHandle handle = new LeaseHandle(lease, core);
        offer.stopped = new CompletableFuture<>();
        leases = null;
        // The work may ask the node for its turn before it has been begun in full.
        List<Application.Work> works = new ArrayList<>();
        turns.put(lease.job(), new Turn(lease, handle, Application.Work.all(works), offer));
        offer.measure.run();
        offer.parts.forEach(part -> works.add(part.begin(handle)));
    }

    public CompletableFuture<?> drain(Lease lease) {
        return Objects.requireNonNull(turns.get(lease.job())).work().drain();
    }

    public CompletableFuture<?> revoke(Lease lease) {
        Turn turn = Objects.requireNonNull(turns.remove(lease.job()));
        CompletableFuture<Boolean> stopped = turn.offer().stopped;
        leases = null;
        CompletableFuture<?> revoked = turn.work().revoke();
        node.sampler().forgetCost(lease.job());
        return revoked.thenRun(() -> stopped.complete(true));
    }

    /** Ends every turn without the core, which has stopped. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is released any more.
    public void abort() {
        List<Lease> held = turns.values().stream().map(Turn::lease).toList();
        held.forEach(Lease::end);
        held.forEach(this::revoke);
        synchronized (this) {
            ended = true;
        }
        closing.forEach(offer -> offer.withdrawn.complete(true));
    }

    /** Callbacks that are waiting are still made. */
    @Override
    public void close() {
        made.forEach(Application::close);
        defaultCallbacks.shutdown();
        pool.close();
    }

    public void interruptCallbacks() {
        defaultCallbacks.shutdownNow();
        pool.interrupt();
    }

    /** One listener may serve many jobs. */
    private void tellEachListenerOnce(BiConsumer<Listeners, Set<LeadershipListener>> tell) {
        List<Offer> all;
        synchronized (this) {
            all = List.copyOf(open.values());
        }
        Set<LeadershipListener> told = Sets.newIdentityHashSet();
        all.forEach(offer -> Iterables.filter(offer.parts, Listeners.class).forEach(part -> tell.accept(part, told)));
    }

    private Offer assemble(JobSpec job) {
        List<Application> parts = new ArrayList<>();
        if (!job.listeners.isEmpty()) {
            // The default job's listeners are promised one thread. Thousands of named jobs cannot each have one.
            Executor inOrder =
                    job.name.equals(Jobs.DEFAULT) ? defaultCallbacks : MoreExecutors.newSequentialExecutor(pool);
            parts.add(new Listeners(node, job.name, job.listeners, inOrder));
        }
        for (Function<NodeContext, Application> maker : job.applications) {
            Application part = maker.apply(node);
            made.add(part);
            parts.add(part);
        }
        WorkMeter meter = job.meter == null && job.work != null ? new WorkMeter() : job.meter;
        if (job.work != null) {
            parts.add(WorkThread.forEachTurn(node, job.work, Objects.requireNonNull(meter), pool));
        }
        LoadSource figure = job.figure;
        return new Offer(job.name, parts, () -> {
            if (figure != null) {
                node.sampler().costIs(job.name, figure);
            } else if (meter != null) {
                node.sampler().costIsThreads(job.name, meter);
            }
        });
    }

    private void endTurn(Core rules, String name) {
        Turn turn = turns.get(name);
        if (turn != null) {
            rules.jobs().resign(turn.lease(), Departure.because(Reasons.WITHDRAWN, ""));
        }
    }

    private final class Offer implements JobHandle {
        final String name;
        final List<Application> parts;

        /** Has the sampler measure a turn's cost, until it ends. */
        final Runnable measure;

        /** Completes when no turn can begin any more. */
        final CompletableFuture<Boolean> withdrawn = new CompletableFuture<>();

        /** Completes when the work of the latest turn has stopped. */
        volatile CompletableFuture<Boolean> stopped = CompletableFuture.completedFuture(true);

        Offer(String name, List<Application> parts, Runnable measure) {
            this.name = name;
            this.parts = parts;
            this.measure = measure;
        }

        @Override
        public void close() {
            withdraw();
            // The hand-over waits for callbacks and work to return, so one of those cannot wait for it in turn.
            if (!node.threads().ownsCurrent()) {
                CountDownLatch over = new CountDownLatch(1);
                var unused = withdrawn.thenCompose(done -> stopped).thenRun(over::countDown);
                if (!Uninterruptibles.awaitUninterruptibly(over, closePatience)) {
                    node.threads().log().warn(LOG, "{}: is withdrawn, but its work still runs", node.label(name));
                }
            }
        }

        private void withdraw() {
            synchronized (OfferedJobs.this) {
                if (ended) {
                    withdrawn.complete(true);
                } else if (open.remove(name, this)) {
                    closing.add(this);
                    core.accept(this::withdrawFrom);
                }
            }
        }

        private void withdrawFrom(Core rules) {
            offers.remove(name);
            endTurn(rules, name);
            if (name.equals(Jobs.DEFAULT)) {
                standIn.set(rules, true);
            } else {
                rules.jobs().withdraw(name);
            }
            withdrawn.complete(true);
            closing.remove(this);
        }
    }
}
