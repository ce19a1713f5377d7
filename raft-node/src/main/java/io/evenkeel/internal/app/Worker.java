package io.evenkeel.internal.app;

import io.evenkeel.LeaderWork;
import io.evenkeel.Leadership;
import io.evenkeel.internal.net.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@code whileLeader} work on a new thread for each turn. */
public final class Worker implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final String id;
    private final LeaderWork work;
    private final ThreadFactory threads;

    public Worker(String id, LeaderWork work, Threads threads) {
        this.id = id;
        this.work = work;
        this.threads = threads.factory("work");
    }

    @Override
    public Duty begin(Tenure tenure) {
        Shift shift = new Shift(tenure);
        shift.thread.start();
        return shift;
    }

    @Override
    public void close() {}

    private final class Shift implements Duty, Leadership {
        private final Tenure tenure;
        private final Thread thread = threads.newThread(this::run);
        private final CompletableFuture<Boolean> done = new CompletableFuture<>();
        private volatile boolean askedToStop;
        private volatile boolean toldInvalid;

        Shift(Tenure tenure) {
            this.tenure = tenure;
        }

        private void run() {
            try {
                work.run(this);
                if (isStillWanted()) {
                    tenure.resign();
                }
            } catch (Throwable e) {
                if (isStillWanted()) {
                    tenure.fail(e.toString());
                }
                if (!(e instanceof InterruptedException && askedToStop)) {
                    LOG.warn("{}: the leader's work failed", id, e);
                }
            } finally {
                done.complete(true);
            }
        }

        private boolean isStillWanted() {
            return !askedToStop && tenure.isValid();
        }

        @Override
        public CompletableFuture<?> drain() {
            askedToStop = true;
            thread.interrupt();
            return done;
        }

        @Override
        public CompletableFuture<?> revoke() {
            return drain();
        }

        /** A loop that never blocks would never notice the interrupt, and would sit out the whole drain timeout. */
        @Override
        public boolean isValid() {
            if (askedToStop && Thread.currentThread() == thread && thread.isInterrupted()) {
                toldInvalid = true;
            }
            return !toldInvalid && tenure.isValid();
        }

        @Override
        public long token() {
            return tenure.token();
        }

        @Override
        public Duration remaining() {
            return toldInvalid ? Duration.ZERO : tenure.remaining();
        }

        @Override
        public void resign() {
            tenure.resign();
        }
    }
}
