package io.evenkeel.internal.application;

import io.evenkeel.LeaderWork;
import io.evenkeel.WorkMeter;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.state.job.Jobs;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@code whileLeader} work on a new thread for each turn, which the meter counts. */
final class Worker implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final String id;
    private final LeaderWork work;
    private final ThreadFactory threads;
    private final Executor pool;
    private final Log log;

    Worker(ApplicationContext node, String job, LeaderWork work, WorkMeter meter, Executor pool) {
        this.id = node.label(job);
        this.log = node.threads().log();
        this.work = work;
        this.pool = pool;
        this.threads = meter.threadFactory(node.threads().factory(job.equals(Jobs.DEFAULT) ? "work" : "work-" + job));
    }

    @Override
    public Work begin(LeaseHandle handle) {
        WorkThread running = new WorkThread(handle);
        // The protocol's thread has no time to start a thousand threads.
        pool.execute(running::start);
        return running;
    }

    private final class WorkThread implements Work, WorkTurn {
        private final LeaseHandle handle;
        private final Thread thread = threads.newThread(this::run);
        private final CompletableFuture<Boolean> started = new CompletableFuture<>();
        private final CompletableFuture<Boolean> done = new CompletableFuture<>();
        private volatile boolean askedToStop;
        private volatile boolean toldInvalid;
        private volatile boolean drainInterrupts = true;

        WorkThread(LeaseHandle handle) {
            this.handle = handle;
        }

        private void start() {
            try {
                thread.start();
                started.complete(true);
            } catch (OutOfMemoryError noMoreThreads) {
                handle.fail(noMoreThreads.toString());
                log.warn(LOG, "{}: cannot start the leader's work", id, noMoreThreads);
                done.complete(true);
            }
        }

        private void run() {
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
                    log.warn(LOG, "{}: the leader's work failed", id, e);
                }
            } finally {
                done.complete(true);
            }
        }

        private boolean isStillWanted() {
            return !askedToStop && handle.isValid();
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

        @Override
        public void spareDrainsInterrupt() {
            drainInterrupts = false;
        }

        @Override
        public boolean isAskedToStop() {
            return askedToStop;
        }

        @Override
        public LeaseHandle handle() {
            return handle;
        }

        @Override
        public Thread thread() {
            return thread;
        }

        @Override
        public void warn(String what, Throwable cause) {
            log.warn(LOG, "{}: {}", id, what, cause);
        }

        /** A loop that never blocks would never notice the interrupt, and would sit out the whole drain timeout. */
        @Override
        public boolean isValid() {
            if (askedToStop && Thread.currentThread() == thread && thread.isInterrupted()) {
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
}
