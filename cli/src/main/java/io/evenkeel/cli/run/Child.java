package io.evenkeel.cli.run;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.watchdog.Message;
import io.evenkeel.cli.watchdog.Message.Kind;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.ApplicationContext;
import io.evenkeel.internal.application.LeaseHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command as a node's application. It keeps a watchdog ready, and forbids the node to lead without one. */
final class Child implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(Child.class);
    private static final Duration MAX_RELAUNCH_WAIT = Duration.ofMinutes(1);
    private static final Duration EXIT_WAIT = Duration.ofSeconds(2);

    private final ApplicationContext node;
    private final List<String> command;
    private final ScheduledExecutorService timer;
    private final CountDownLatch closed = new CountDownLatch(1);
    private WatchdogProcess watchdog;
    private volatile boolean ready = true;
    private volatile @Nullable ChildTurn turn;

    Child(ApplicationContext node, List<String> command) {
        this.node = node;
        this.command = List.copyOf(command);
        WatchdogProcess first = WatchdogProcess.launch(node.config(), command);
        this.watchdog = first;
        this.timer = Executors.newSingleThreadScheduledExecutor(node.threads().factory("watchdog-timer"));
        node.threads().start("watchdog", () -> keepWatchdog(first));
    }

    @Override
    public synchronized Work begin(LeaseHandle handle) {
        ChildTurn begun = new ChildTurn(node, handle, watchdog);
        if (ready) {
            turn = begun;
            begun.start(timer);
        } else {
            begun.watchdogLost();
        }
        return begun;
    }

    @Override
    public String veto() {
        return ready ? "" : "its watchdog is not running";
    }

    @Override
    public void close() {
        WatchdogProcess last;
        synchronized (this) {
            closed.countDown();
            last = watchdog;
        }
        timer.shutdownNow();
        last.wire().close();
        try {
            last.process().waitFor(EXIT_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepWatchdog(WatchdogProcess first) {
        try {
            for (WatchdogProcess next = first; next != null; next = relaunch()) {
                listenTo(next);
                ChildTurn unguarded = markLost();
                if (unguarded != null) {
                    unguarded.watchdogLost();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listenTo(WatchdogProcess present) {
        for (Message message = present.wire().receive();
                message.kind() != Kind.CLOSED;
                message = present.wire().receive()) {
            ChildTurn current = turn;
            if (current != null && current.token() == message.token()) {
                current.hear(message);
            } else if (message.kind() == Kind.FAILED) {
                LOG.warn("{}: the watchdog has failed: {}", node.config().id(), message.detail());
            }
        }
        present.wire().close();
    }

    private synchronized @Nullable ChildTurn markLost() {
        ChildTurn last = turn;
        turn = null;
        ready = false;
        node.vetoChanged().run();
        return last;
    }

    /** Returns null once the node is closing. */
    private @Nullable WatchdogProcess relaunch() throws InterruptedException {
        for (long waitMillis = 100;
                !closed.await(waitMillis, TimeUnit.MILLISECONDS);
                waitMillis = Math.min(2 * waitMillis, MAX_RELAUNCH_WAIT.toMillis())) {
            try {
                LOG.warn(
                        "{}: the watchdog has gone; starting another",
                        node.config().id());
                return adopt(WatchdogProcess.launch(node.config(), command));
            } catch (Failure e) {
                LOG.warn("{}: {}", node.config().id(), e.getMessage());
            }
        }
        return null;
    }

    private synchronized WatchdogProcess adopt(WatchdogProcess launched) {
        if (closed.getCount() == 0) {
            launched.wire().close();
        }
        watchdog = launched;
        ready = true;
        node.vetoChanged().run();
        return launched;
    }
}
