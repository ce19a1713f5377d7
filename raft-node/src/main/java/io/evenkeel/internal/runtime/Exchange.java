package io.evenkeel.internal.runtime;

import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerReply;
import io.evenkeel.proto.internal.PeerRequest;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;

/** The far end of another node's stream of requests. It reads on only as the core answers. */
final class Exchange implements StreamObserver<PeerRequest> {
    private static final int MAX_WAITING = 32;

    private final Peer caller;
    private final ServerCallStreamObserver<PeerReply> replies;
    private final Mailbox mailbox;
    private final EventLoopGroup loop;
    private int unanswered;
    private boolean closing;
    private boolean refused;

    Exchange(Peer caller, StreamObserver<PeerReply> stream, Mailbox mailbox, EventLoopGroup loop) {
        this.caller = caller;
        this.replies = (ServerCallStreamObserver<PeerReply>) stream;
        this.mailbox = mailbox;
        this.loop = loop;
        // With a handler, a reply to a node that has hung up is dropped rather than thrown back.
        replies.setOnCancelHandler(() -> {});
        replies.disableAutoRequest();
        replies.request(MAX_WAITING);
    }

    @Override
    public void onNext(PeerRequest request) {
        if (mailbox.isClosed()) {
            if (!refused) {
                refused = true;
                replies.onError(Replies.refusal(Status.UNAVAILABLE, "the node has stopped"));
            }
            return;
        }
        unanswered++;
        mailbox.post(core -> core.requested(caller, request, reply -> {
            if (!loop.isShuttingDown()) {
                loop.execute(() -> send(reply));
            }
        }));
    }

    /** A caller that does not read its replies gets no more, and gives the stream up. */
    private void send(PeerReply reply) {
        if (!refused && replies.isReady()) {
            replies.onNext(reply);
            replies.request(1);
        }
        unanswered--;
        closeIfAnswered();
    }

    /** A caller that cancels the stream leaves nothing to do. */
    @Override
    public void onError(Throwable cause) {}

    @Override
    public void onCompleted() {
        closing = true;
        closeIfAnswered();
    }

    private void closeIfAnswered() {
        if (closing && !refused && unanswered == 0) {
            replies.onCompleted();
        }
    }
}
