package io.evenkeel.chaos.disk;

import io.evenkeel.chaos.process.Child;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A named pipe for a child's standard error. It is copied to a file, except while it is kept full. */
public final class LogPipe implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final Path path;
    private final Path log;
    private final RandomAccessFile writingEnd;
    private final FileInputStream readingEnd;
    private boolean blocked;

    public LogPipe(Path log) throws IOException {
        this.log = log;
        this.path = log.resolveSibling(log.getFileName() + ".pipe");
        Child.run(List.of("mkfifo", path.toString()), log);
        // Opened for both, since an open for one alone waits for the other end.
        this.writingEnd = new RandomAccessFile(path.toFile(), "rw");
        this.readingEnd = new FileInputStream(path.toFile());
        inBackground(this::copy);
    }

    public Path path() {
        return path;
    }

    /** Returns once the pipe is full, so that the child's next line blocks. */
    public void block() throws IOException, InterruptedException {
        setBlocked(true);
        inBackground(this::fill);
        int before;
        do {
            before = readingEnd.available();
            Thread.sleep(10);
        } while (before < CHUNK_BYTES / 2 || readingEnd.available() != before);
    }

    public void unblock() {
        setBlocked(false);
    }

    private synchronized void setBlocked(boolean wanted) {
        blocked = wanted;
        notifyAll();
    }

    private synchronized boolean isBlocked() {
        return blocked;
    }

    private synchronized void awaitUnblocked() throws InterruptedException {
        while (blocked) {
            wait();
        }
    }

    /** With zeros, which {@link #copy} leaves out. */
    private void fill() {
        try {
            while (isBlocked()) {
                writingEnd.write(new byte[CHUNK_BYTES]);
            }
        } catch (IOException closed) {
            // Nobody is left to block.
        }
    }

    private void copy() {
        byte[] chunk = new byte[CHUNK_BYTES];
        try (readingEnd) {
            for (int count = readingEnd.read(chunk); count >= 0; count = readingEnd.read(chunk)) {
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                for (int index = 0; index < count; index++) {
                    if (chunk[index] != 0) {
                        text.write(chunk[index]);
                    }
                }
                Files.write(log, text.toByteArray(), StandardOpenOption.APPEND);
                awaitUnblocked();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "log-pipe");
        thread.setDaemon(true);
        thread.start();
    }

    /** The copying ends when the children have gone too. */
    @Override
    public void close() throws IOException {
        unblock();
        writingEnd.close();
        Files.delete(path);
    }
}
