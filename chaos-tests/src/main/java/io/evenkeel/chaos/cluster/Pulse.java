package io.evenkeel.chaos.cluster;

import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;

/** Notes in the timeline when the machine itself stalls. That excuses nothing, but tells the reader where to look. */
final class Pulse implements AutoCloseable {
    private static final long BEAT_MILLIS = 200;
    private static final long STALL_MILLIS = 100;

    private final Journal journal;
    private final Thread thread;

    Pulse(Path file, Journal journal) {
        this.journal = journal;
        this.thread = new Thread(() -> beat(file), "pulse");
        thread.setDaemon(true);
        thread.start();
    }

    private void beat(Path path) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rwd")) {
            while (true) {
                long beganNanos = System.nanoTime();
                Thread.sleep(BEAT_MILLIS);
                long wokeNanos = System.nanoTime();
                file.seek(0);
                file.write(0);
                note("wake a thread", Duration.ofNanos(wokeNanos - beganNanos).minusMillis(BEAT_MILLIS));
                note("sync a byte", Duration.ofNanos(System.nanoTime() - wokeNanos));
            }
        } catch (IOException e) {
            journal.add(Kind.NOTE, 0, "the machine cannot sync a byte: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void note(String task, Duration took) {
        if (took.toMillis() >= STALL_MILLIS) {
            journal.add(Kind.NOTE, 0, "the machine took " + took.toMillis() + " ms to " + task);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
