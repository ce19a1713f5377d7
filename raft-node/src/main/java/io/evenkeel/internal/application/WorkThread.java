package io.evenkeel.internal.application;

import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import io.evenkeel.WorkMeter;
import io.evenkeel.state.job.Jobs;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One turn of {@code whileLeader} work, on a thread of its own, and the leadership that the work is given. */
final class WorkThread implements Application.Work, Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(WorkThread.class);

    final LeaseHandle handle;
    private final NodeContext node;
    private final Executor pool;
    private final Thread thread;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private volatile boolean askedToStop;
    private volatile boolean toldInvalid;
    private volatile boolean drainInterrupts = true;

    /** Runs the work for each turn, on a new thread that the meter counts. */
    static Application forEachTurn(NodeContext node, LeaderWork work, WorkMeter meter, Executor pool) {
        return handle -> {
            WorkThread turn = new WorkThread(node, handle, work, meter, pool);
            // The protocol's thread has no time to start a thousand threads.
            pool.execute(turn::start);
            return turn;
        };
    }

    private WorkThread(NodeContext node, LeaseHandle handle, LeaderWork work, WorkMeter meter, Executor pool) {
        String name = handle.job().equals(Jobs.DEFAULT) ? "work" : "work-" + handle.job();
        this.node = node;
        this.handle = handle;
        this.pool = pool;
        this.thread = node.threads().factory(name).newThread(meter.task(() -> run(work)));
    }

    private void start() {
        try {
            thread.start();
            started.complete(true);
        } catch (OutOfMemoryError noMoreThreads) {
            handle.fail(noMoreThreads.toString());
            warn("cannot start the leader's work", noMoreThreads);
            done.complete(true);
        }
    }

    private void run(LeaderWork work) {
        try {
            work.run(this);
            if (isStillWanted()) {
                handle.resign();
            }
        } catch (Throwable e) {
            if (isStillWanted()) {
                handle.fail(e.toString());
            }
            if (!(e instanceof InterruptedException && askedToStop)) {
                warn("the leader's work failed", e);
            }
        } finally {
            done.complete(true);
        }
    }

    boolean isStillWanted() {
        return !askedToStop && handle.isValid();
    }

    boolean isCurrentThread() {
        return thread.equals(Thread.currentThread());
    }

    /** From now on a drain only unparks the thread. The end of the lease still interrupts it. */
    void drainWithoutInterrupt() {
        drainInterrupts = false;
    }

    void warn(String what, Throwable cause) {
        node.threads().log().warn(LOG, "{}: {}", node.label(job()), what, cause);
    }

    @Override
    public CompletableFuture<?> drain() {
        askedToStop = true;
        if (drainInterrupts) {
            return revoke();
        }
        LockSupport.unpark(thread);
        return done;
    }

    @Override
    public CompletableFuture<?> revoke() {
        askedToStop = true;
        // An interrupt closes any channel that the work is in, and waits for that, which a stalled disk makes long.
        if (!done.isDone()) {
            var unused = started.thenRunAsync(thread::interrupt, pool);
        }
        return done;
    }

    /** A loop that never blocks would never notice the interrupt, and would sit out the whole drain timeout. */
    @Override
    public boolean isValid() {
        if (askedToStop && isCurrentThread() && thread.isInterrupted()) {
            toldInvalid = true;
        }
        return !toldInvalid && handle.isValid();
    }

    @Override
    public String job() {
        return handle.job();
    }

    @Override
    public long token() {
        return handle.token();
    }

    @Override
    public Duration remaining() {
        return toldInvalid ? Duration.ZERO : handle.remaining();
    }

    @Override
    public void resign() {
        handle.resign();
    }
}
