package io.evenkeel.internal.transport;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.concurrent.Semaphore;

/** Bounds the open calls of a whole port, including those that never finish their request and so reach no handler. */
final class CallLimit implements ServerInterceptor {
    private final Semaphore room;

    CallLimit(int calls) {
        this.room = new Semaphore(calls);
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        if (!room.tryAcquire()) {
            call.close(Status.RESOURCE_EXHAUSTED.withDescription("too many calls are open"), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            @Override
            public void onComplete() {
                room.release();
                super.onComplete();
            }

            @Override
            public void onCancel() {
                room.release();
                super.onCancel();
            }
        };
    }
}
