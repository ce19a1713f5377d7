package io.evenkeel.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.evenkeel.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A command line run in this JVM, with its streams captured. */
public final class Invocation {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final CompletableFuture<Integer> code;

    private Invocation(Object... args) {
        Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), () -> stop);
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        code = CompletableFuture.supplyAsync(() -> Commands.execute(terminal, words), task -> new Thread(task).start());
    }

    public static Invocation start(Object... args) {
        return new Invocation(args);
    }

    public static Invocation run(Object... args) {
        return start(args).finished();
    }

    public Invocation finished() {
        code.join();
        return this;
    }

    /** Does what SIGTERM would, and returns the exit code. */
    public int stop() {
        stop.complete(null);
        return code();
    }

    public int code() {
        return code.join();
    }

    public String out() {
        return out.toString();
    }

    public String err() {
        return err.toString();
    }

    public JsonObject json() {
        return JsonParser.parseString(out()).getAsJsonObject();
    }
}
