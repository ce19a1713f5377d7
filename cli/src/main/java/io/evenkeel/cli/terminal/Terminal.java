package io.evenkeel.cli.terminal;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A command's two streams and its stop signal. Text printed here cannot carry control codes, whoever wrote it.
 *
 * @param stop asking for it obliges the command to end soon after it completes
 */
public record Terminal(PrintWriter out, PrintWriter err, Supplier<CompletableFuture<Void>> stop) {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** One line of data, on standard output. */
    public void print(String line) {
        out.print(printable(line) + "\n");
        out.flush();
    }

    public void print(List<String> lines) {
        lines.forEach(this::print);
    }

    public void printJson(String json) {
        try (AsciiJson stream = new AsciiJson(out)) {
            stream.write(json.toCharArray(), 0, json.length());
        }
    }

    /** For a JSON document too large to hold. Close it at the document's end. */
    public Writer jsonStream() {
        return new AsciiJson(out);
    }

    /** One line that is not data, on standard error. */
    public void note(String line) {
        err.print("evenkeel: " + printable(line) + "\n");
        err.flush();
    }

    /** Whether standard output has been closed, as by {@code | head}, or has failed. */
    public boolean isOutputBroken() {
        return out.checkError();
    }

    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }
}
