package io.evenkeel.internal.application;

import java.util.concurrent.CompletableFuture;

/** Something that acts while this node leads. Calls come on the protocol's thread, and must not block. */
public interface Application extends AutoCloseable {
    Work begin(LeaseHandle handle);

    /** Why this node may not lead just now; empty if it may. */
    default String veto() {
        return "";
    }

    @Override
    default void close() {}

    /** One turn's work. */
    interface Work {
        /** Asks for the work to be finished while the lease holds. Completes when it has been. */
        CompletableFuture<?> drain();

        /** The lease has ended. Completes when none of the work runs any more. */
        CompletableFuture<?> revoke();
    }
}
