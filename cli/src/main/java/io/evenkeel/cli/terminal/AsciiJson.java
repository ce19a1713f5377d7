package io.evenkeel.cli.terminal;

import java.io.PrintWriter;
import java.io.Writer;

/** Passes one JSON document on in ASCII, so that it reads the same in any locale. Closing ends its line. */
final class AsciiJson extends Writer {
    private final PrintWriter out;

    AsciiJson(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (text[i] < 0x7f) {
                out.write(text[i]);
            } else {
                out.printf("\\u%04x", (int) text[i]);
            }
        }
    }

    @Override
    public void flush() {
        out.flush();
    }

    @Override
    public void close() {
        out.write('\n');
        out.flush();
    }
}
