package io.evenkeel.cli.run;

import io.evenkeel.cli.watchdog.Message;
import io.evenkeel.cli.watchdog.Message.Kind;
import io.evenkeel.cli.watchdog.ProcessTree;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.internal.application.NodeContext;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's side of one run of the command. Its work has stopped only when every process of it is gone. */
final class CommandTurn implements Application.Work {
    private static final Logger LOG = LoggerFactory.getLogger(CommandTurn.class);
    private static final int BEATS_PER_LEASE = 8;
    // Counted in beats rather than by the clock, so that a pause of this JVM does not look like the other's silence.
    private static final int MAX_SILENT_BEATS = BEATS_PER_LEASE / 2;

    private final NodeContext node;
    private final String id;
    private final LeaseHandle handle;
    private final WatchdogProcess watchdog;
    private final CompletableFuture<Boolean> gone = new CompletableFuture<>();
    private final CompletableFuture<Boolean> revoked = new CompletableFuture<>();
    private final AtomicInteger silentBeats = new AtomicInteger();
    private volatile boolean ending;
    // These two belong to the thread that listens to the watchdog.
    private boolean mayHaveStarted;
    private @Nullable ProcessTree processes;

    CommandTurn(NodeContext node, LeaseHandle handle, WatchdogProcess watchdog) {
        this.node = node;
        this.id = node.label(handle.job());
        this.handle = handle;
        this.watchdog = watchdog;
    }

    long token() {
        return handle.token();
    }

    void start(ScheduledExecutorService timer) {
        long beatNanos = node.config().failoverTimeout().toNanos() / BEATS_PER_LEASE;
        Future<?> beats = timer.scheduleWithFixedDelay(this::beat, beatNanos, beatNanos, TimeUnit.NANOSECONDS);
        var unused = gone.thenRun(() -> beats.cancel(false));
        watchdog.socket().send(Message.of(Kind.START, token()));
    }

    @Override
    public CompletableFuture<?> drain() {
        return order(Kind.DRAIN);
    }

    @Override
    public CompletableFuture<?> revoke() {
        revoked.complete(true);
        return order(Kind.KILL);
    }

    void hear(Message message) {
        switch (message.kind()) {
            case ASK -> {
                silentBeats.set(0);
                mayHaveStarted = true;
                watchdog.socket()
                        .send(Message.of(
                                Kind.REMAINING, token(), handle.remaining().toNanos()));
            }
            case STARTED -> {
                long pid = message.number();
                processes = ProcessTree.of(watchdog.mark(), pid);
                node.sampler().costIsProcess(handle.job(), pid);
                LOG.info("{}: started the command as pid {}, with token {}", id, pid, token());
            }
            case EXITED -> exited(message.number());
            case FAILED -> fail("the command did not start: " + message.detail());
            case LAPSED -> {
                ending = true;
                handle.resign();
                LOG.warn("{}: the watchdog ended the command, as its lease was about to run out", id);
            }
            case GONE -> finish();
            default -> throw new IllegalStateException("the watchdog said " + message);
        }
    }

    /** Does the watchdog's last job for it, and returns when that is done. */
    void watchdogLost() {
        if (gone.isDone()) {
            return;
        }
        fail("the command's watchdog has gone");
        if (!mayHaveStarted || killProcesses()) {
            finish();
        } else {
            LOG.error("{}: cannot tell whether the command still runs; the lease is left to run out", id);
            handle.abandon();
            var unused = revoked.thenRun(this::finish);
        }
    }

    private boolean killProcesses() {
        if (processes == null && !watchdog.marked()) {
            return false;
        }
        // The mark finds even a command that the watchdog did not live to report.
        ProcessTree left = processes == null ? ProcessTree.of(watchdog.mark(), 0) : processes;
        try {
            left.kill();
            left.awaitGone();
            return true;
        } catch (IOException e) {
            LOG.warn("{}: cannot kill the command: {}", id, e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private CompletableFuture<?> order(Kind kind) {
        ending = true;
        if (!gone.isDone()) {
            watchdog.socket().send(Message.of(kind, token()));
        }
        return gone;
    }

    private void exited(long code) {
        if (code != 0) {
            fail("the command exited with code " + code);
        } else if (!ending) {
            handle.resign();
            LOG.info("{}: the command has finished", id);
        }
    }

    private void fail(String why) {
        if (!ending) {
            handle.fail(why);
            LOG.warn("{}: {}", id, why);
        }
    }

    private void finish() {
        node.sampler().forgetCost(handle.job());
        gone.complete(true);
    }

    /** A frozen watchdog holds no deadline. Once it is killed, its shell and this node both kill the command. */
    private void beat() {
        if (silentBeats.incrementAndGet() > MAX_SILENT_BEATS) {
            watchdog.process().destroyForcibly();
        }
    }
}
