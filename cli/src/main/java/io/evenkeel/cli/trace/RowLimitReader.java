package io.evenkeel.cli.trace;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Supplier;

/** Stops an endless line, or an unclosed quotation mark, from drawing a whole file into memory. */
final class RowLimitReader extends Reader {
    static final String EXCEEDED = "the row is over 100,000 characters long; is a quotation mark left open?";

    // The parser reads ahead, so the count is only right to within its buffers.
    private static final int MAX_CHARS = 100_000 + 2 * 8_192;

    private final Reader source;
    private final Supplier<RuntimeException> refusal;
    private int chars;

    RowLimitReader(Reader source, Supplier<RuntimeException> refusal) {
        this.source = source;
        this.refusal = refusal;
    }

    void startRow() {
        chars = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        chars += Math.max(0, count);
        if (chars > MAX_CHARS) {
            throw refusal.get();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
