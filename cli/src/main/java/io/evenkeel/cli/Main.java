package io.evenkeel.cli;

import io.evenkeel.cli.terminal.StopSignal;
import io.evenkeel.cli.terminal.Terminal;
import java.io.PrintWriter;

/** The process around a command: its streams, its signals and its exit. */
public final class Main {
    private Main() {}

    @SuppressWarnings("DefaultCharset") // A terminal speaks its locale's charset.
    public static void main(String[] args) {
        StopSignal signal = new StopSignal();
        int code = 1;
        try {
            Terminal terminal = new Terminal(new PrintWriter(System.out), new PrintWriter(System.err), signal::listen);
            code = Commands.execute(terminal, args);
        } finally {
            signal.finished(code);
        }
        System.exit(code);
    }
}
