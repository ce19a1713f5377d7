package io.evenkeel.cli.run;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.watchdog.Message;
import io.evenkeel.cli.watchdog.Message.Kind;
import io.evenkeel.cli.watchdog.ProcessMark;
import io.evenkeel.cli.watchdog.ProcessTree;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.internal.application.NodeContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A command as one job's application. It keeps a watchdog ready, and keeps the node from that job without one, or while
 * anything still runs that the command started before the node last stopped.
 */
final class CommandApplication implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(CommandApplication.class);
    private static final Duration MAX_RELAUNCH_WAIT = Duration.ofMinutes(1);
    private static final Duration STRAY_POLL = Duration.ofMillis(100);
    private static final Duration EXIT_WAIT = Duration.ofSeconds(2);

    private final NodeContext node;
    private final String job;
    private final String label;
    private final List<String> command;
    private final ScheduledExecutorService timer;
    private final CountDownLatch closed = new CountDownLatch(1);
    private WatchdogProcess watchdog;
    private volatile String veto = "";
    private volatile @Nullable CommandTurn turn;

    CommandApplication(NodeContext node, String job, List<String> command) {
        this.node = node;
        this.job = job;
        this.label = node.label(job);
        this.command = List.copyOf(command);
        ProcessMark mark;
        ProcessTree strays;
        try {
            mark = ProcessMark.create(node.config().dataDir(), job);
            strays = ProcessTree.before(mark);
            killStrays(strays);
        } catch (IOException e) {
            throw new Failure("cannot end what an earlier run left: " + Failure.describe(e), e);
        }
        WatchdogProcess first = WatchdogProcess.launch(node.config(), job, command, mark);
        if (!first.marked()) {
            LOG.warn("{}: cannot mark processes on this system, so one that the command detaches may escape", label);
        }
        this.watchdog = first;
        this.timer = Executors.newSingleThreadScheduledExecutor(node.threads().factory("watchdog-timer"));
        node.threads().start("watchdog", () -> keepWatchdog(first, strays));
    }

    @Override
    public synchronized Work begin(LeaseHandle handle) {
        CommandTurn begun = new CommandTurn(node, handle, watchdog);
        if (veto.isEmpty()) {
            turn = begun;
            begun.start(timer);
        } else {
            begun.watchdogLost();
        }
        return begun;
    }

    @Override
    public void close() {
        WatchdogProcess last;
        synchronized (this) {
            closed.countDown();
            last = watchdog;
        }
        timer.shutdownNow();
        last.socket().close();
        try {
            last.process().waitFor(EXIT_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void setVeto(String why) {
        veto = why;
        node.veto(job, why);
    }

    private void killStrays(ProcessTree strays) throws IOException {
        List<Long> pids = strays.pids();
        if (!pids.isEmpty()) {
            LOG.warn("{}: killing what an earlier run of this node left: pids {}", label, pids);
            setVeto("processes of its earlier run have not ended");
            strays.kill();
        }
    }

    private void awaitStrays(ProcessTree strays) throws InterruptedException {
        while (!veto.isEmpty() && !closed.await(STRAY_POLL.toMillis(), TimeUnit.MILLISECONDS)) {
            try {
                if (strays.isGone()) {
                    setVeto("");
                }
            } catch (IOException e) {
                LOG.debug("cannot look for the processes of an earlier run", e);
            }
        }
    }

    private void keepWatchdog(WatchdogProcess first, ProcessTree strays) {
        try {
            awaitStrays(strays);
            for (WatchdogProcess next = first;
                    next != null;
                    next = relaunch(next.mark().next())) {
                listenTo(next);
                CommandTurn unguarded = markLost();
                if (unguarded != null) {
                    unguarded.watchdogLost();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listenTo(WatchdogProcess present) {
        for (Message message = present.socket().receive();
                message.kind() != Kind.CLOSED;
                message = present.socket().receive()) {
            CommandTurn current = turn;
            if (current != null && current.token() == message.token()) {
                current.hear(message);
            } else if (message.kind() == Kind.FAILED) {
                LOG.warn("{}: the watchdog has failed: {}", label, message.detail());
            } else if (message.kind() == Kind.SHELL_REPLACED) {
                LOG.warn("{}: the watchdog has replaced its guard shell, which was dead or stopped", label);
            }
        }
        present.socket().close();
    }

    private synchronized @Nullable CommandTurn markLost() {
        CommandTurn last = turn;
        turn = null;
        setVeto("its watchdog is not running");
        return last;
    }

    /** Returns null once the node is closing. */
    private @Nullable WatchdogProcess relaunch(ProcessMark mark) throws InterruptedException {
        for (long waitMillis = 100;
                !closed.await(waitMillis, TimeUnit.MILLISECONDS);
                waitMillis = Math.min(2 * waitMillis, MAX_RELAUNCH_WAIT.toMillis())) {
            try {
                LOG.warn("{}: the watchdog has gone; starting another", label);
                return adopt(WatchdogProcess.launch(node.config(), job, command, mark));
            } catch (Failure e) {
                LOG.warn("{}: {}", label, e.getMessage());
            }
        }
        return null;
    }

    private synchronized WatchdogProcess adopt(WatchdogProcess launched) {
        if (closed.getCount() == 0) {
            launched.socket().close();
        }
        watchdog = launched;
        setVeto("");
        return launched;
    }
}
