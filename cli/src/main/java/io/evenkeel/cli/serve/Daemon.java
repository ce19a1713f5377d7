package io.evenkeel.cli.serve;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.runtime.Node;
import io.evenkeel.internal.runtime.NodeBuilder;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Starts a node and runs it until it is told to stop, for each command that has one. */
public final class Daemon {
    private Daemon() {}

    public static NodeBuilder builder(Map<String, String> settings) {
        NodeBuilder builder = new NodeBuilder();
        settings.forEach(builder::set);
        return builder;
    }

    /**
     * Returns once {@code stop} has completed and the node has handed over and closed.
     *
     * @throws EvenkeelException if the node cannot start, or fails for good
     */
    public static void run(NodeBuilder builder, CompletableFuture<?> stop) {
        try (Node node = builder.start()) {
            Preloader.start();
            CompletableFuture<EvenkeelException> failure = node.failure();
            CompletableFuture.anyOf(stop, failure).join();
            if (failure.isDone()) {
                throw failure.join();
            }
        }
    }
}
