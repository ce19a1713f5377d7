package io.evenkeel.internal.api;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.internal.transport.Replies;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

/** The check on every request that may name a job. */
final class JobRequests {
    private JobRequests() {}

    /** Whether the name is well formed or empty. If it is neither, the call has been refused. */
    static boolean accepts(String name, StreamObserver<?> call) {
        try {
            if (!name.isEmpty()) {
                JobNames.check(name);
            }
            return true;
        } catch (IllegalArgumentException e) {
            call.onError(Replies.refusal(Status.INVALID_ARGUMENT, String.valueOf(e.getMessage())));
            return false;
        }
    }
}
