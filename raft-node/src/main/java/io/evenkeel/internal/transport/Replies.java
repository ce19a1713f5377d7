package io.evenkeel.internal.transport;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Joins futures and gRPC's unary calls. */
public final class Replies {
    private Replies() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go to the caller.
    public static <T> void send(CompletableFuture<T> result, StreamObserver<T> caller) {
        result.whenComplete((value, failure) -> {
            if (failure == null) {
                send(value, caller);
            } else {
                caller.onError(statusOf(failure).asRuntimeException());
            }
        });
    }

    public static <T> void send(T value, StreamObserver<T> caller) {
        caller.onNext(value);
        caller.onCompleted();
    }

    /** Runs blocking work off the event loop; a pool with no room gives RESOURCE_EXHAUSTED. */
    public static <T> CompletableFuture<T> from(Executor pool, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            pool.execute(() -> {
                try {
                    result.complete(work.call());
                } catch (Exception e) {
                    result.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(Status.RESOURCE_EXHAUSTED
                    .withDescription("too many calls are under way")
                    .asRuntimeException());
        }
        return result;
    }

    /** Starts a call, and gives its one answer as a future. */
    public static <T> CompletableFuture<T> of(Consumer<StreamObserver<T>> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        StreamObserver<T> answer = new StreamObserver<>() {
            @Override
            public void onNext(T value) {
                result.complete(value);
            }

            @Override
            public void onError(Throwable failure) {
                result.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {}
        };
        try {
            call.accept(answer);
        } catch (StatusRuntimeException e) {
            result.completeExceptionally(e);
        }
        return result;
    }

    /** The failure's own status, or else UNAVAILABLE with its message. */
    public static Status statusOf(Throwable failure) {
        Status status = Status.fromThrowable(failure);
        if (status.getCode() != Status.Code.UNKNOWN) {
            return status;
        }
        boolean wrapped = failure instanceof CompletionException || failure instanceof ExecutionException;
        return Status.UNAVAILABLE.withDescription(String.valueOf(wrapped ? failure.getCause() : failure));
    }

    public static StatusRuntimeException refusal(Status code, String why) {
        return code.withDescription(why).asRuntimeException();
    }
}
