package io.evenkeel.internal.ratis.replication;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.AwaitForSignal;

/** Starts a Ratis server without the parts that cost memory or CPU while nothing happens. */
public final class IdleServer {
    /** From this release on, the JDK prints a warning when a final field is set. */
    private static final int STRICT_JDK = 26;

    private IdleServer() {}

    public static void start(RaftServer.Division raft) throws IOException {
        // Ratis would start the JVM's MBean server, unless it believes that its bean has a name already.
        PrivateRatis.setBeanName(raft, ObjectName.WILDCARD);
        try {
            raft.getRaftServer().start();
        } finally {
            PrivateRatis.setBeanName(raft, null);
        }
        // It closes the server after a long pause. A leader that was paused hears of its successor without it.
        PrivateRatis.pauseMonitor(raft.getRaftServer()).stop();
        if (Runtime.version().feature() < STRICT_JDK) {
            PrivateRatis.replaceCommitSignal(raft, new KeptSignal()).signal();
        }
    }

    /** Ratis's signal is lost if it comes just before the wait, so the thread that applies entries polls at 10 Hz. */
    static final class KeptSignal extends AwaitForSignal {
        private static final Duration POLL = Duration.ofSeconds(5);

        private final Semaphore signals = new Semaphore(0);

        KeptSignal() {
            super("commits");
        }

        @Override
        public boolean await(long unusedTime, TimeUnit unusedUnit) throws InterruptedException {
            boolean signalled = signals.tryAcquire(POLL.toNanos(), TimeUnit.NANOSECONDS);
            return signals.drainPermits() > 0 || signalled;
        }

        @Override
        public void signal() {
            signals.release();
        }
    }
}
