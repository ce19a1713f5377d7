package io.evenkeel.internal.transport;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerReply;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/**
 * The core's requests to the other nodes, on one stream for each, since a message costs a fraction of a call. A request
 * that cannot be sent at once is dropped.
 */
public final class PeerStreams {
    private static final int MAX_UNANSWERED = 32;

    private final Links links;
    private final long patienceNanos;
    private final BiConsumer<Peer, PeerReply> replies;
    private final Map<String, Stream> byPeer = new HashMap<>();

    /** @param replies called on the event loop */
    public PeerStreams(Links links, long patienceNanos, BiConsumer<Peer, PeerReply> replies) {
        this.links = links;
        this.patienceNanos = patienceNanos;
        this.replies = replies;
    }

    /** Called by one thread. */
    public void send(Peer peer, PeerRequest request) {
        long now = System.nanoTime();
        Stream stream = byPeer.get(PeerNames.of(peer));
        if (stream == null || !stream.isUsable(now)) {
            byPeer.values().removeIf(other -> !other.isUsable(now));
            try {
                stream = new Stream(peer);
            } catch (StatusRuntimeException closed) {
                return;
            }
            byPeer.put(PeerNames.of(peer), stream);
        }
        stream.send(request, now);
    }

    private final class Stream extends ClientCall.Listener<PeerReply> {
        private final Peer peer;
        private final ClientCall<PeerRequest, PeerReply> call;
        private final AtomicInteger unanswered = new AtomicInteger();
        private volatile long waitingSinceNanos;
        private volatile boolean ended;

        Stream(Peer peer) {
            this.peer = peer;
            this.call = links.to(peer).newCall(PeerServiceGrpc.getExchangeMethod(), CallOptions.DEFAULT);
            call.start(this, new Metadata());
            call.request(Integer.MAX_VALUE);
        }

        /** Gives a silent stream up. The cause tells the link that it may have gone dead. */
        boolean isUsable(long now) {
            if (!ended && unanswered.get() > 0 && now - waitingSinceNanos > patienceNanos) {
                ended = true;
                call.cancel("no answer in time", new TimeoutException());
            }
            return !ended;
        }

        void send(PeerRequest request, long now) {
            if (unanswered.get() < MAX_UNANSWERED) {
                if (unanswered.getAndIncrement() == 0) {
                    waitingSinceNanos = now;
                }
                call.sendMessage(request);
            }
        }

        @Override
        public void onMessage(PeerReply reply) {
            waitingSinceNanos = System.nanoTime();
            unanswered.decrementAndGet();
            replies.accept(peer, reply);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            ended = true;
        }
    }
}
