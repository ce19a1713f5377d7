package io.evenkeel.chaos.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * One shell that signals children without the cost of a fork, and kills them all when its input ends. That happens
 * however this JVM dies, and covers frozen children, which could not notice it themselves.
 */
final class Warden {
    private static final String SCRIPT = """
            trap '' HUP INT PIPE TERM
            wards=' '
            while read -r order pid; do
                case $order in
                    watch) wards="$wards$pid " ;;
                    forget) wards="${wards%% $pid *} ${wards#* $pid }" ;;
                    *) kill -s "$order" "$pid" ;;
                esac
                echo
            done
            kill -s KILL $wards
            """;

    static final Warden SHARED = new Warden();

    private final Process shell;

    private Warden() {
        try {
            shell = new ProcessBuilder("sh", "-c", SCRIPT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the shell has gone, the next signal says so.
    void watch(Process child) {
        order("watch", child);
        // The system may give an ended child's id to a stranger.
        child.onExit().thenRun(() -> order("forget", child));
    }

    void signal(Signal signal, Process child) {
        if (child.isAlive()) {
            order(signal.name(), child);
        }
    }

    private synchronized void order(String order, Process child) {
        try {
            shell.getOutputStream().write((order + " " + child.pid() + "\n").getBytes(StandardCharsets.US_ASCII));
            shell.getOutputStream().flush();
            if (shell.getInputStream().read() < 0) {
                throw new IOException("the shell that signals children has gone");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
