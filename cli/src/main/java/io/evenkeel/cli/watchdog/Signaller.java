package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;

/**
 * A shell that signals process groups, which Java cannot do. It stays running, so that a kill needs no new process on a
 * machine that may have no room for one. If its owner dies, it kills the group that it guards.
 */
public final class Signaller implements AutoCloseable {
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM PIPE
            guarded=
            while read -r order group; do
                if [ "$order" = guard ]; then guarded=$group; else kill -s "$order" -- "-$group"; fi
                echo $?
            done
            [ -z "$guarded" ] || kill -s KILL -- "$guarded" "-$guarded"
            """;

    private final Writer orders;
    private final BufferedReader answers;

    public Signaller() throws IOException {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", SCRIPT, "evenkeel-signaller");
        builder.environment().clear();
        Process shell = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        this.orders = shell.outputWriter(US_ASCII);
        this.answers = shell.inputReader(US_ASCII);
    }

    /** Returns whether any process was there to be signalled. */
    boolean send(String signal, long group) throws IOException {
        return order(signal, Long.toString(group));
    }

    void guard(long group) throws IOException {
        order("guard", Long.toString(group));
    }

    /** The number of a group that has gone may be given to another. */
    void guardNothing() throws IOException {
        order("guard", "");
    }

    private synchronized boolean order(String verb, String group) throws IOException {
        orders.append(verb).append(' ').append(group).append('\n').flush();
        String status = answers.readLine();
        if (status == null) {
            throw new IOException("the shell that sends signals has gone");
        }
        return status.equals("0");
    }

    @Override
    public void close() throws IOException {
        orders.close();
    }
}
