package io.evenkeel.cli.terminal;

import java.util.concurrent.CompletableFuture;

/** Lets a command finish in its own way after SIGTERM or Ctrl-C, and exit with its own code in place of the JVM's. */
public final class StopSignal {
    private final CompletableFuture<Void> signalled = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private boolean listening;

    /** Completes on a signal. From the first call on, a signal no longer ends the process by itself. */
    public synchronized CompletableFuture<Void> listen() {
        if (!listening) {
            listening = true;
            Runtime.getRuntime().addShutdownHook(new Thread(this::holdExit, "evenkeel-stop"));
        }
        return signalled;
    }

    public void finished(int code) {
        exitCode.complete(code);
    }

    private void holdExit() {
        if (!exitCode.isDone()) {
            signalled.complete(null);
            Runtime.getRuntime().halt(exitCode.join());
        }
    }
}
