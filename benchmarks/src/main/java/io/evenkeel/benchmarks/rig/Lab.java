package io.evenkeel.benchmarks.rig;

import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.internal.disk.Disk;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The directory, processes and threads of one section. Closing it ends them, newest first. */
public final class Lab implements AutoCloseable {
    /** Long enough for the longest lease, and for thirty JVMs to start on a small machine. */
    static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path directory;
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
    private final AtomicInteger names = new AtomicInteger();
    private boolean closed;

    public Lab(String name) throws IOException {
        // Not the system's temporary directory, which may be in memory, where a sync costs nothing.
        directory = Files.createTempDirectory(Files.createDirectories(output()), name + "-");
    }

    public static Path output() {
        return Checkout.target("benchmarks").resolve("bench");
    }

    public Path directory() {
        return directory;
    }

    /** A path that nothing else in this lab has. */
    public Path fresh(String name) {
        return directory.resolve(name + "-" + names.incrementAndGet());
    }

    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    public synchronized Child start(String name, List<String> command, Consumer<String> output) {
        if (closed) {
            throw new IllegalStateException("the section is over");
        }
        return own(Child.start(command, Path.of(fresh(name) + ".log"), output));
    }

    public Child busyLoop() {
        return start("busy", List.of("sh", "-c", "while :; do :; done"), line -> {});
    }

    /** Writes and syncs 64 MiB again and again, on the disk that the servers use. */
    public Child diskWriter() {
        String loop = "while dd if=/dev/zero of=\"$0\" bs=1M count=64 conv=fsync status=none; do :; done";
        return start("writer", List.of("sh", "-c", loop, fresh("ballast").toString()), line -> {});
    }

    /** The lines that a program prints. */
    public List<String> ask(List<String> command) {
        List<String> lines = new CopyOnWriteArrayList<>();
        if (start("ask", command, lines::add).exit().join() != 0 || lines.isEmpty()) {
            throw new IllegalStateException(String.join(" ", command) + " failed");
        }
        return lines;
    }

    public ManagedChannel connect(int port) {
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .usePlaintext()
                .directExecutor()
                .disableRetry()
                .build();
        owned.push(channel::shutdownNow);
        return channel;
    }

    /** Runs work beside the caller. */
    public <T> Future<T> aside(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        owned.push(() -> task.cancel(true));
        new Thread(task, "aside").start();
        return task;
    }

    /** Asks until the answer is yes. A refused or broken connection is a no. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        IOException last = null;
        while (System.nanoTime() < deadline) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (IOException e) {
                last = e;
            }
            Thread.sleep(10);
        }
        throw new TimeoutException("waited in vain for " + what + (last == null ? "" : ": " + last));
    }

    public static void awaitPort(int port) throws Exception {
        await("port " + port, () -> {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (AutoCloseable next = owned.poll(); next != null; next = owned.poll()) {
            try {
                next.close();
            } catch (Exception e) {
                System.err.println("bench: could not clean up: " + e);
            }
        }
    }

    /** Closes it and deletes its files. */
    public void discard() throws IOException {
        close();
        Disk.deleteTree(directory);
    }
}
