package probe;

import io.evenkeel.Leader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/** An application whose logger lets everything through, Ratis's lines too, and blocks for good at the first of those. */
public final class BlockedLogProbe {
    private BlockedLogProbe() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "debug");
        CompletableFuture<Boolean> blocked = new CompletableFuture<>();
        PrintStream errors = System.err;
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> failure.printStackTrace(errors));
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), true, StandardCharsets.UTF_8) {
            @Override
            public synchronized void println(String line) {
                if (line.contains("org.apache.ratis")) {
                    blocked.complete(true);
                    new CompletableFuture<>().join();
                }
            }
        });
        try (NodeProbe probe = new NodeProbe(arguments, (id, node) -> {})) {
            NodeProbe.await("the logger", blocked::isDone);
            Leader first = probe.cluster.awaitLeader();
            probe.cluster.node(first.id()).leadership().orElseThrow().resign();
            Leader second = probe.cluster.awaitLeaderAfter(first);
            probe.cluster.kill(second.id());
            probe.cluster.awaitLeaderAfter(second);
        }
    }
}
