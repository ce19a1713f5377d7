package io.evenkeel.internal.application;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Something that acts while this node leads a job. Calls come on the protocol's thread, and must not block. */
public interface Application extends AutoCloseable {
    Work begin(LeaseHandle handle);

    @Override
    default void close() {}

    /** One turn's work. */
    interface Work {
        /** Asks for the work to be finished while the lease holds. Completes when it has been. */
        CompletableFuture<?> drain();

        /** The lease has ended. Completes when none of the work runs any more. */
        CompletableFuture<?> revoke();

        /** Work that has stopped when all of that has. */
        static Work all(List<Work> works) {
            return new Work() {
                @Override
                public CompletableFuture<?> drain() {
                    return each(Work::drain);
                }

                @Override
                public CompletableFuture<?> revoke() {
                    return each(Work::revoke);
                }

                private CompletableFuture<?> each(Function<Work, CompletableFuture<?>> call) {
                    return CompletableFuture.allOf(works.stream().map(call).toArray(CompletableFuture<?>[]::new));
                }
            };
        }
    }
}
