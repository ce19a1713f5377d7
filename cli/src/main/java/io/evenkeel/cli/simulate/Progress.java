package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.commons.io.input.BoundedInputStream;

/** Says how far a long run has got, every few seconds. A short run says nothing. */
final class Progress {
    private static final long PERIOD_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MEGABYTE = 1_000_000;

    private final Terminal terminal;
    private final BoundedInputStream counted;
    private final long totalBytes;
    private long lastNanos = System.nanoTime();
    private boolean isReplaying;

    /** {@code totalBytes} is 0 if unknown. */
    Progress(Terminal terminal, InputStream input, long totalBytes) throws IOException {
        this.terminal = terminal;
        this.counted = BoundedInputStream.builder()
                .setInputStream(input)
                .setAfterRead(count -> afterRead())
                .get();
        this.totalBytes = totalBytes;
    }

    InputStream input() {
        return counted;
    }

    void reached(long rows) {
        isReplaying = true;
        if (rows % 1_000 == 0 && isDue()) {
            // A long trace has been read to its end before its first row.
            String share = counted.getCount() < totalBytes ? share() : "";
            terminal.note("replayed " + Formats.count(rows, "row") + share);
        }
    }

    private void afterRead() {
        if (!isReplaying && counted.getCount() >= MEGABYTE && isDue()) {
            terminal.note("read " + counted.getCount() / MEGABYTE + " MB" + share());
        }
    }

    private String share() {
        return totalBytes == 0 ? "" : " (" + Math.min(100, 100 * counted.getCount() / totalBytes) + "%)";
    }

    private boolean isDue() {
        if (System.nanoTime() - lastNanos < PERIOD_NANOS) {
            return false;
        }
        lastNanos = System.nanoTime();
        return true;
    }
}
