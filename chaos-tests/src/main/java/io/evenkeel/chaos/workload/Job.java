package io.evenkeel.chaos.workload;

import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import io.evenkeel.chaos.history.Kind;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The leader's work: check the lease, prepare a write, send it. A freeze mostly falls between check and write. */
final class Job implements LeaderWork {

    final Reporter reporter;

    private final long preparationNanos;
    private final int storePort;
    private final AtomicLong awaitedFreezeNanos = new AtomicLong();
    private volatile long hangsUntilNanos = System.nanoTime();

    Job(Reporter reporter, int storePort, Duration preparation) {
        this.preparationNanos = preparation.toNanos();
        this.reporter = reporter;
        this.storePort = storePort;
    }

    /** Holds the next write back until this process has been frozen for at least that long. */
    void stall(long freezeNanos) {
        awaitedFreezeNanos.set(freezeNanos);
    }

    /** For that long, a turn resigns and then will not stop, so that its node has to abandon the grant. */
    void hang(long nanos) {
        hangsUntilNanos = System.nanoTime() + nanos;
    }

    @Override
    public void run(Leadership turn) throws IOException {
        try (Socket store = new Socket(InetAddress.getLoopbackAddress(), storePort)) {
            DataOutputStream requests = new DataOutputStream(new BufferedOutputStream(store.getOutputStream()));
            boolean accepted = true;
            while (accepted && reporter.isValid(turn)) {
                prepare(turn);
                hangIfTold(turn);
                requests.writeUTF(reporter.id());
                requests.writeUTF(reporter.job());
                requests.writeLong(turn.token());
                requests.flush();
                accepted = store.getInputStream().read() == 1;
            }
        } finally {
            reporter.report(Kind.STOPPED, turn.token());
        }
    }

    private void hangIfTold(Leadership turn) {
        if (hangsUntilNanos - System.nanoTime() > 0) {
            reporter.report(Kind.HUNG, turn.token());
            turn.resign();
        }
        while (hangsUntilNanos - System.nanoTime() > 0) {
            // It swallows the interrupt, and takes every extension of its lease that it is given.
            Thread.interrupted();
            reporter.isValid(turn);
            LockSupport.parkNanos(preparationNanos / 4);
        }
    }

    private void prepare(Leadership turn) {
        long freezeNanos = awaitedFreezeNanos.getAndSet(0);
        if (freezeNanos == 0) {
            LockSupport.parkNanos(preparationNanos);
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
