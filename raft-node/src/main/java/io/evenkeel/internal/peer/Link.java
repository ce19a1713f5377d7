package io.evenkeel.internal.peer;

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
        return new SimpleForwardingClientCall<>(channel.newCall(method, options)) {
            @Override
            public void start(Listener<A> listener, Metadata headers) {
                super.start(watched(listener), headers);
            }
        };
    }

    private <A> ClientCall.Listener<A> watched(ClientCall.Listener<A> listener) {
        long askedNanos = System.nanoTime();
        return new SimpleForwardingClientCallListener<>(listener) {
            @Override
            public void onClose(Status status, Metadata trailers) {
                if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
                    unansweredSinceNanos = Objects.requireNonNullElse(unansweredSinceNanos, askedNanos);
                } else if (status.getCode() != Status.Code.CANCELLED) {
                    unansweredSinceNanos = null;
                }
                super.onClose(status, trailers);
            }
        };
    }

    @Override
    public String authority() {
        return channel.authority();
    }
}
