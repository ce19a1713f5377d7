package io.evenkeel.internal.runtime;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.Evenkeel;
import io.evenkeel.EvenkeelException;
import io.evenkeel.JobBuilder;
import io.evenkeel.JobHandle;
import io.evenkeel.Leader;
import io.evenkeel.Leadership;
import io.evenkeel.Member;
import io.evenkeel.Metric;
import io.evenkeel.client.internal.log.LibraryLoggers;
import io.evenkeel.internal.application.JobSpec;
import io.evenkeel.internal.config.JobList;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.metrics.MetricValues;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.Reasons;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node, from its start to the end of its last thread. */
public final class Node implements Evenkeel {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(15);
    private static final Duration THREADS_PATIENCE = Duration.ofSeconds(2);

    final NodeParts parts;
    private final Closers closers;

    private final CoreLoop loop;
    private final Thread membershipThread;
    private final Thread coreThread;
    private final CountDownLatch loopEnded = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final CompletableFuture<EvenkeelException> failed = new CompletableFuture<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private volatile boolean leaves;

    /** Starts on a thread of its own: Ratis's threads are daemons only if their maker is, and an interrupt would close files. */
    static Node start(NodeBuilder spec, NodeConfig config) {
        Threads threads = new Threads(config.id());
        try {
            return CompletableFuture.supplyAsync(
                            () -> open(spec, config, threads), work -> threads.start("start", work))
                    .join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw e;
        }
    }

    private static Node open(NodeBuilder spec, NodeConfig config, Threads threads) {
        LibraryLoggers.queueJdkLog();
        Closers closers = new Closers(threads.log());
        try {
            if (spec.standalone) {
                closers.add(() -> Disk.deleteTree(config.dataDir()));
            }
            Node node = new Node(new NodeParts(spec, config, threads, closers), closers);
            if (spec.standalone) {
                node.parts.network.links().close();
                node.parts.membership.resume(node.parts.lastRan);
                threads.log().warn(LOG, "{}: leads every job alone; other instances would lead them too", config.id());
            } else {
                Ports.open(node.parts, spec.reachable, closers);
                node.parts.membership.resume(node.parts.lastRan);

                threads.log().info(LOG, "{}: listening on {}", config.id(), config.address());
            }

            node.membershipThread.start();
            node.coreThread.start();
            return node;
        } catch (InterruptedException e) {
            closers.closeAll();
            Thread.currentThread().interrupt();
            throw new EvenkeelException("interrupted while starting", e);
        } catch (RuntimeException | Error e) {
            closers.closeAll();
            throw e;
        }
    }

    private Node(NodeParts parts, Closers closers) {
        this.parts = parts;
        this.closers = closers;
        closers.add(new CycleReporter(parts.view, parts.metrics, parts.application.jobs::advise, parts.threads));
        this.loop = new CoreLoop(parts);
        this.membershipThread = parts.threads.factory("membership").newThread(this::runMembership);
        this.coreThread = parts.threads.factory("core").newThread(this::runCore);
    }

    private void runMembership() {
        try {
            parts.membership.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (EvenkeelException e) {
            parts.mailbox.fail(e);
        } catch (RuntimeException e) {
            parts.mailbox.internalError(e);
        }
    }

    /** A node that has failed keeps its ports to say why. */
    private void runCore() {
        loop.run();
        parts.mailbox.divergence().ifPresent(parts::markDiverged);
        loopEnded.countDown();
        EvenkeelException failure =
                parts.mailbox.failure().map(Mailbox.Failure::cause).orElse(null);
        if (failure != null && !closing.get()) {
            parts.threads.log().error(LOG, "{}", String.valueOf(failure.getMessage()));
            parts.threads.log().debug(LOG, "the cause", failure);
            parts.application.jobs.failed(failure);
            failed.complete(failure);
            membershipThread.interrupt();
            parts.network.links().close();
            parts.closeRaft();
        }
    }

    @Override
    public String id() {
        return parts.config.id();
    }

    @Override
    public Optional<Leader> leader(String job) {
        LeaderInfo info = parts.view.state().leader(job, System.nanoTime());
        return Optional.of(info)
                .filter(LeaderInfo::hasLeader)
                .map(known -> new Leader(known.getLeader(), known.getToken(), unlessEmpty(known.getAppAddress())));
    }

    @Override
    public Optional<Leadership> leadership(String job) {
        return parts.application.jobs.leadership(job);
    }

    @Override
    public List<Member> members() {
        return parts.view.cluster().members().stream()
                .map(member -> new Member(member.id(), member.peer().getAddress(), unlessEmpty(member.appAddress())))
                .toList();
    }

    @Override
    public JobHandle offer(String job, Consumer<JobBuilder> description) {
        JobSpec spec = new JobSpec(job);
        description.accept(spec);
        JobList.checkRoom(job, parts.view.cluster().jobs().keySet());
        return parts.application.jobs.offer(spec);
    }

    @Override
    public Optional<String> problem() {
        return parts.view.state().problem(System.nanoTime());
    }

    /** Completes if the node stops for good by itself. What depends on it must not block. */
    public CompletableFuture<EvenkeelException> failure() {
        return failed.copy();
    }

    @Override
    public List<Metric> metrics() {
        return MetricValues.of(status());
    }

    public boolean hasFailed() {
        return parts.mailbox.failure().isPresent();
    }

    public ClusterStatus status() {
        return parts.view.status();
    }

    public ClusterView cluster() {
        return parts.view.cluster();
    }

    @Override
    public void close() {
        stop(true);
    }

    @Override
    public void leave() {
        leaves = true;
        stop(true);
    }

    /** Stops with no hand-over, so that the others see a crash. */
    public void halt() {
        stop(false);
    }

    /** Ratis takes up to a second to close its log, so several nodes are best halted side by side. */
    public void beginHalt() {
        beginStop(false);
    }

    private static Optional<String> unlessEmpty(String text) {
        return Optional.of(text).filter(given -> !given.isEmpty());
    }

    private void beginStop(boolean handOver) {
        if (closing.compareAndSet(false, true)) {
            parts.threads.start("close", () -> shutDown(handOver));
        }
    }

    private void stop(boolean handOver) {
        beginStop(handOver);
        // The hand-over waits for callbacks and work to return, so one of those cannot wait for it in turn.
        if (parts.threads.ownsCurrent()) {
            return;
        }
        // A stalled disk can hold Ratis's close up for ever, and must not do the same to the host's shutdown.
        if (!Uninterruptibles.awaitUninterruptibly(closed, CLOSE_PATIENCE.plusNanos(parts.timing.closeNanos()))) {
            parts.threads.log().warn(LOG, "{}: is still closing its files; check its disk", id());
        }
        List<String> left = parts.threads.awaitAll(THREADS_PATIENCE);
        if (!left.isEmpty()) {
            parts.application.jobs.interruptCallbacks();
            parts.threads.log().warn(LOG, "{}: closed, but these threads still run: {}", id(), left);
        }
    }

    private void shutDown(boolean handOver) {
        try {
            if (handOver) {
                parts.mailbox.post(core -> core.close(Departure.because(Reasons.SHUTDOWN, "")));
                if (loopEnded.await(parts.timing.closeNanos(), TimeUnit.NANOSECONDS) && !hasFailed()) {
                    parts.membership.depart(leaves || parts.config.leavesOnStop());
                }
            }
            if (loopEnded.getCount() > 0) {
                coreThread.interrupt();
            }
            membershipThread.interrupt();
            coreThread.join(THREADS_PATIENCE.toMillis());
            membershipThread.join(THREADS_PATIENCE.toMillis() * 5);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            closers.closeAll();
            closed.countDown();
        }
    }
}
