package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.transport.PeerGuard;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Peer;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;

/** Serves Raft's calls from the other members. Nothing of Ratis's client or admin protocol is exposed. */
public final class RaftService {
    private interface Handler<Q, A> {
        A handle(RaftServer.Division raft, Q request) throws IOException;
    }

    private final Supplier<RaftServer.Division> server;
    private final RequestGuard guard;
    private final LeaderContact contact;
    private final PreVoteThrottle preVotes;
    private final Executor pool;

    public RaftService(
            Supplier<RaftServer.Division> server,
            Durability durability,
            LeaderContact contact,
            PreVoteThrottle preVotes,
            Executor pool) {
        this.preVotes = preVotes;
        this.server = server;
        this.guard = new RequestGuard(durability, preVotes::lastTermStoodIn);
        this.contact = contact;
        this.pool = pool;
    }

    public ServerServiceDefinition definition() {
        return ServerServiceDefinition.builder(RaftMethods.SERVICE)
                .addMethod(RaftMethods.VOTE, serve(RequestVoteRequestProto::getServerRequest, this::vote))
                .addMethod(RaftMethods.APPEND, ServerCalls.asyncBidiStreamingCall(Appends::new))
                .addMethod(RaftMethods.SNAPSHOT, serve(InstallSnapshotRequestProto::getServerRequest, guard::install))
                .addMethod(
                        RaftMethods.ELECT,
                        serve(
                                StartLeaderElectionRequestProto::getServerRequest,
                                (raft, request) -> raft.getRaftServer().startLeaderElection(request)))
                .build();
    }

    private RequestVoteReplyProto vote(RaftServer.Division raft, RequestVoteRequestProto request) throws IOException {
        if (request.getPreVote()) {
            return preVote(raft, request);
        }
        long beganNanos = System.nanoTime();
        preVotes.beginVote();
        try {
            return guard.vote(raft, request);
        } finally {
            preVotes.endVote(beganNanos, System.nanoTime());
        }
    }

    private RequestVoteReplyProto preVote(RaftServer.Division raft, RequestVoteRequestProto request)
            throws IOException {
        RequestVoteReplyProto reply = guard.vote(raft, request);
        if (reply.getServerReply().getSuccess()) {
            preVotes.backed(System.nanoTime());
        }
        return reply;
    }

    private AppendEntriesReplyProto append(RaftServer.Division raft, AppendEntriesRequestProto request)
            throws IOException {
        if (request.getLeaderTerm() >= raft.getInfo().getCurrentTerm()) {
            preVotes.heardFromLeader(System.nanoTime());
        }
        AppendEntriesReplyProto reply = guard.append(raft, request);
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS) {
            contact.heard(request, System.nanoTime());
        }
        return reply;
    }

    private <Q, A> ServerCallHandler<Q, A> serve(Function<Q, RaftRpcRequestProto> header, Handler<Q, A> handler) {
        return ServerCalls.asyncUnaryCall(
                (request, answer) -> Replies.send(handle(header.apply(request), request, handler), answer));
    }

    private <Q, A> CompletableFuture<A> handle(RaftRpcRequestProto header, Q request, Handler<Q, A> handler) {
        Peer caller = PeerGuard.caller();
        return header.getRequestorId().toStringUtf8().equals(PeerNames.of(caller))
                ? Replies.from(pool, () -> handler.handle(server.get(), request))
                : CompletableFuture.failedFuture(PeerGuard.speaksForAnother(caller));
    }

    /** The far end of an {@link AppendStream}. It takes no append until it has answered the last. */
    private final class Appends implements StreamObserver<AppendEntriesRequestProto> {
        private final ServerCallStreamObserver<AppendEntriesReplyProto> answers;

        private @Nullable AppendEntriesRequestProto inHand;
        private volatile @Nullable RepeatedHeartbeat heartbeat;
        private boolean ended;

        Appends(StreamObserver<AppendEntriesReplyProto> stream) {
            answers = (ServerCallStreamObserver<AppendEntriesReplyProto>) stream;
            // With a handler, an answer to a leader that has hung up is dropped rather than thrown back.
            answers.setOnCancelHandler(() -> {});
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go to the caller.
        public synchronized void onNext(AppendEntriesRequestProto request) {
            if (ended) {
                return;
            }
            if (request.equals(AppendStream.ARE_YOU_THERE)) {
                if (isWritingForItsLeader() && answers.isReady()) {
                    answers.onNext(AppendStream.STILL_WRITING);
                }
            } else if (inHand != null) {
                answer(null, Replies.refusal(Status.INVALID_ARGUMENT, "appends come one at a time"));
            } else if (heartbeat != null && heartbeat.accepts(request)) {
                preVotes.heardFromLeader(System.nanoTime());
                contact.heard(request, System.nanoTime());
                answer(heartbeat.reply(), null);
            } else {
                inHand = request;
                handle(request.getServerRequest(), request, this::passOn).whenComplete(this::answer);
            }
        }

        private AppendEntriesReplyProto passOn(RaftServer.Division raft, AppendEntriesRequestProto request)
                throws IOException {
            AppendEntriesReplyProto reply = append(raft, request);
            heartbeat = RepeatedHeartbeat.of(raft, request, reply).orElse(null);
            return reply;
        }

        /** A deposed leader must not take this node for part of its majority. */
        private boolean isWritingForItsLeader() {
            return inHand != null
                    && inHand.getLeaderTerm() >= server.get().getInfo().getCurrentTerm();
        }

        private synchronized void answer(@Nullable AppendEntriesReplyProto reply, @Nullable Throwable failure) {
            inHand = null;
            if (ended) {
                return;
            }
            if (failure == null) {
                answers.onNext(reply);
            } else {
                ended = true;
                answers.onError(Replies.statusOf(failure).asRuntimeException());
            }
        }

        // A leader ends the stream by cancelling it, which leaves nothing to do here.

        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onCompleted() {}
    }
}
