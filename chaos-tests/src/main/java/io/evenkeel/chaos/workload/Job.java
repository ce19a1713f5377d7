package io.evenkeel.chaos.workload;

import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import io.evenkeel.chaos.history.Kind;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The leader's work: check the lease, prepare a write, send it. A freeze mostly falls between check and write. */
final class Job implements LeaderWork {
    private static final long PREPARATION_NANOS = 20_000_000;

    private final Reporter reporter;
    private final int storePort;
    private final AtomicLong awaitedFreezeNanos = new AtomicLong();

    Job(Reporter reporter, int storePort) {
        this.reporter = reporter;
        this.storePort = storePort;
    }

    /** Holds the next write back until this process has been frozen for at least that long. */
    void stall(long freezeNanos) {
        awaitedFreezeNanos.set(freezeNanos);
    }

    @Override
    public void run(Leadership turn) throws IOException {
        try (Socket store = new Socket(InetAddress.getLoopbackAddress(), storePort)) {
            DataOutputStream requests = new DataOutputStream(new BufferedOutputStream(store.getOutputStream()));
            boolean accepted = true;
            while (accepted && reporter.isValid(turn)) {
                prepare(turn);
                requests.writeUTF(reporter.id());
                requests.writeLong(turn.token());
                requests.flush();
                accepted = store.getInputStream().read() == 1;
            }
        } finally {
            reporter.report(Kind.STOPPED, turn.token());
        }
    }

    private void prepare(Leadership turn) {
        long freezeNanos = awaitedFreezeNanos.getAndSet(0);
        if (freezeNanos == 0) {
            LockSupport.parkNanos(PREPARATION_NANOS);
            return;
        }
        long lastNanos = System.nanoTime();
        reporter.report(Kind.STALLED, turn.token());
        // A thread that spins asks the moment it wakes, before the node's own threads have had time to react.
        for (long now = System.nanoTime(); now - lastNanos < freezeNanos; now = System.nanoTime()) {
            lastNanos = now;
        }
        boolean valid = reporter.isValid(turn);
        reporter.report(Kind.WOKE, turn.token(), 0, Boolean.toString(valid));
    }
}
