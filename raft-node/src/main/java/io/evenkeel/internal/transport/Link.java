package io.evenkeel.internal.transport;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One connection to a peer, which knows when it is no longer worth waiting on. */
final class Link extends Channel {
    private static final long MIN_AGE_NANOS = 20_000_000;

    private final ManagedChannel channel;
    private final long dialledNanos = System.nanoTime();
    private volatile @Nullable Long unansweredSinceNanos;

    Link(ManagedChannel channel) {
        this.channel = channel;
        channel.getState(true);
    }

    /**
     * gRPC would wait up to two minutes before it dials again, and TCP as long before it gives up on a silent peer. A
     * new link does neither, and looks the name up afresh, whereas one that is idle after losing its connection would
     * dial the address that the peer used to have.
     */
    boolean isBroken(long patienceNanos) {
        long now = System.nanoTime();
        Long since = unansweredSinceNanos;
        ConnectivityState state = channel.getState(false);
        boolean isDown = state == ConnectivityState.TRANSIENT_FAILURE || state == ConnectivityState.IDLE;
        return (since != null && now - since > patienceNanos) || (now - dialledNanos > MIN_AGE_NANOS && isDown);
    }

    void close() {
        channel.shutdownNow();
    }

    @Override
    public <Q, A> ClientCall<Q, A> newCall(MethodDescriptor<Q, A> method, CallOptions options) {
        return new Watched<>(channel.newCall(method, options));
    }

    @Override
    public String authority() {
        return channel.authority();
    }

    private final class Watched<Q, A> extends SimpleForwardingClientCall<Q, A> {
        private volatile long askedNanos = System.nanoTime();

        Watched(ClientCall<Q, A> call) {
            super(call);
        }

        @Override
        public void sendMessage(Q request) {
            askedNanos = System.nanoTime();
            super.sendMessage(request);
        }

        @Override
        public void start(Listener<A> listener, Metadata headers) {
            super.start(
                    new SimpleForwardingClientCallListener<>(listener) {
                        @Override
                        public void onMessage(A answer) {
                            unansweredSinceNanos = null;
                            super.onMessage(answer);
                        }

                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            ended(status);
                            super.onClose(status, trailers);
                        }
                    },
                    headers);
        }

        /** A stream has no deadline, so its caller cancels it with a timeout as the cause. */
        private void ended(Status status) {
            if (status.getCode() == Status.Code.DEADLINE_EXCEEDED || status.getCause() instanceof TimeoutException) {
                unansweredSinceNanos = Objects.requireNonNullElse(unansweredSinceNanos, askedNanos);
            } else if (status.getCode() != Status.Code.CANCELLED) {
                unansweredSinceNanos = null;
            }
        }
    }
}
