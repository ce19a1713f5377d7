package io.evenkeel.cli.trace;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Supplier;

/** Stops an endless line, or an unclosed quotation mark, from drawing a whole file into memory. */
final class RowLimitReader extends Reader {
    static final int USUAL_CHARS = 100_000;

    // The parser reads ahead, so the count is only right to within its buffers.
    private static final int READ_AHEAD_CHARS = 2 * 8_192;

    private final Reader source;
    private final Supplier<RuntimeException> refusal;
    private final int maxChars;
    private int chars;

    RowLimitReader(Reader source, int maxChars, Supplier<RuntimeException> refusal) {
        this.maxChars = maxChars;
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
        if (chars > maxChars + READ_AHEAD_CHARS) {
            throw refusal.get();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
