package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.terminal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.commons.io.input.BoundedInputStream;

/** Says how far a long run has got, every few seconds. A short run says nothing. */
final class Progress {
    private static final long PERIOD_NANOS = Duration.ofSeconds(2).toNanos();

    private final Terminal terminal;
    private final BoundedInputStream counted;
    private final long totalBytes;
    private long lastNanos = System.nanoTime();

    /** {@code totalBytes} is 0 if unknown. */
    Progress(Terminal terminal, InputStream input, long totalBytes) throws IOException {
        this.terminal = terminal;
        this.counted = BoundedInputStream.builder().setInputStream(input).get();
        this.totalBytes = totalBytes;
    }

    InputStream input() {
        return counted;
    }

    void reached(long rows) {
        if (rows % 1_000 == 0 && System.nanoTime() - lastNanos >= PERIOD_NANOS) {
            lastNanos = System.nanoTime();
            String share = totalBytes == 0 ? "" : " (" + Math.min(100, 100 * counted.getCount() / totalBytes) + "%)";
            terminal.note("replayed " + Words.count(rows, "row") + share);
        }
    }
}
