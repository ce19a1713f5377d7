package io.evenkeel.internal.threads;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes a node's threads, and remembers them so that closing can wait until they are gone. */
public final class Threads {
    private final String prefix;
    private final Set<Thread> made = ConcurrentHashMap.newKeySet();

    private final Log log = new Log(this);
    private volatile int forgetAt;

    public Threads(String nodeId) {
        this.prefix = "evenkeel-" + nodeId + "-";
    }

    public Log log() {
        return log;
    }

    public ThreadFactory factory(String job) {
        return work -> {
            forgetEnded();
            Thread thread = new Thread(work, prefix + job);
            thread.setDaemon(true);
            made.add(thread);
            return thread;
        };
    }

    public Thread start(String job, Runnable work) {
        Thread thread = factory(job).newThread(work);
        thread.start();
        return thread;
    }

    /** Grows on demand up to {@code size} threads, and rejects work beyond that. */
    public ExecutorService pool(String job, int size) {
        return new ThreadPoolExecutor(0, size, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), factory(job));
    }

    /** Runs work in order, and rejects it when {@code backlog} tasks are waiting. */
    public ExecutorService serial(String job, int backlog) {
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(backlog), factory(job));
    }

    @SuppressWarnings("deprecation") // Its successor is missing from Netty 4.1, where Spring Boot 3 holds its users.
    public EventLoopGroup eventLoop(String job) {
        return new NioEventLoopGroup(1, factory(job));
    }

    public boolean ownsCurrent() {
        return made.contains(Thread.currentThread());
    }

    /** Returns the names of the threads that still run when the time is up. */
    public List<String> awaitAll(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        List<Thread> left = alive();
        // One that is ending may start another.
        for (; !left.isEmpty() && deadline - System.nanoTime() > 0; left = alive()) {
            left.forEach(thread ->
                    Uninterruptibles.joinUninterruptibly(thread, deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        }
        return left.stream().map(Thread::getName).toList();
    }

    private List<Thread> alive() {
        return made.stream().filter(Thread::isAlive).toList();
    }

    /** Only when their number has doubled, so that making a thread costs the same beside a thousand others. */
    private void forgetEnded() {
        if (made.size() >= forgetAt) {
            made.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            forgetAt = 2 * made.size();
        }
    }
}
