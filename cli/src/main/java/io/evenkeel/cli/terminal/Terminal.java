package io.evenkeel.cli.terminal;

import com.google.gson.stream.JsonWriter;
import io.evenkeel.internal.http.Json;
import java.io.PrintWriter;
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

    /** Takes whatever {@link Json#of} does. */
    public void printJson(Object value) {
        Json.writeAndClose(new JsonWriter(new AsciiJson(out)), value);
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
