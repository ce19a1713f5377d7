package io.evenkeel.internal.ratis.replication;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.RaftPeers;
import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.Peer;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Carries Ratis's outgoing calls over our own links. Ratis's gRPC transport would bring a second gRPC and Netty, serve
 * admin calls to anyone, exit the JVM on a busy port, and never notice a new certificate or address.
 */
public final class Transport implements ServerFactory, RaftServerRpc {
    private static final long SNAPSHOT_PATIENCE_NANOS = Duration.ofSeconds(10).toNanos();

    private final Links links;
    private final Timing timing;
    private final PreVoteThrottle preVotes;
    private final SlowVotes slowVotes;
    private final Durability durability;
    private final Runnable livenessChanged;
    private final Map<RaftPeerId, Appender> appenders = new ConcurrentHashMap<>();
    private volatile RaftServer.@Nullable Division division;

    public Transport(
            Links links, Timing timing, PreVoteThrottle preVotes, Durability durability, Runnable livenessChanged) {
        this.durability = durability;
        this.preVotes = preVotes;
        this.slowVotes = new SlowVotes(timing, preVotes);
        this.links = links;
        this.timing = timing;
        this.livenessChanged = livenessChanged;
    }

    /** Nothing is sent until this is called. */
    public void open(RaftServer.Division opened) {
        division = opened;
    }

    public Stream<Appender> appenders() {
        return appenders.values().stream().filter(Appender::isRunning);
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division server, LeaderState state, FollowerInfo follower) {
        preVotes.heardFromLeader(System.nanoTime());
        appenders.values().removeIf(Appender::hasEnded);
        Appender appender = new Appender(
                server,
                state,
                follower,
                new FollowerCalls(RaftPeers.fromRatis(follower.getPeer())),
                timing,
                livenessChanged);
        appenders.put(follower.getId(), appender);
        return appender;
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply = request.getPreVote() ? preVote(opened(), request) : vote(opened(), request);
        // A node that was dropped joins again, so Ratis must not close on hearing that it is no member.
        return reply.toBuilder().setShouldShutdown(false).build();
    }

    private RequestVoteReplyProto preVote(RaftServer.Division raft, RequestVoteRequestProto request)
            throws IOException {
        if (!preVotes.stands(raft.getRaftConf().getCurrentPeers().size(), System.nanoTime())) {
            throw new IOException("not standing in this round");
        }
        RequestVoteReplyProto reply =
                await(send(RaftMethods.VOTE, request.getServerRequest(), request, timing.electionMaxNanos()));
        if (reply.getServerReply().getSuccess()) {
            slowVotes.holdTimeout(raft);
        }
        return reply;
    }

    private RequestVoteReplyProto vote(RaftServer.Division raft, RequestVoteRequestProto request) throws IOException {
        preVotes.standsIn(request.getCandidateTerm());
        long askedNanos = System.nanoTime();
        ListenableFuture<RequestVoteReplyProto> asked = Futures.transform(
                send(RaftMethods.VOTE, request.getServerRequest(), request, slowVotes.longestNanos()),
                reply -> {
                    slowVotes.answered(askedNanos, System.nanoTime());
                    if (request.getCandidateTerm() < raft.getInfo().getCurrentTerm()) {
                        // The next term has begun, and its votes may be still to ask for.
                        slowVotes.holdTimeout(raft);
                    }
                    return reply;
                },
                Runnable::run);
        // Its vote for itself must be on disk before it counts another's, and may get there while they think.
        durability.syncVote(raft);
        try {
            RequestVoteReplyProto reply =
                    asked.get(askedNanos + slowVotes.patienceNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            slowVotes.releaseTimeout(raft);
            return reply;
        } catch (TimeoutException e) {
            slowVotes.releaseTimeout(raft);
            throw new IOException("no vote in time", e);
        } catch (InterruptedException | ExecutionException e) {
            throw asIoException(e);
        }
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
        throw new UnsupportedOperationException("only Ratis's own appender calls this");
    }

    private final class FollowerCalls implements Appender.Calls {
        private final Peer follower;
        private @Nullable AppendStream stream;

        FollowerCalls(Peer follower) {
            this.follower = follower;
        }

        @Override
        public AppendEntriesReplyProto append(AppendEntriesRequestProto request, Runnable stillWriting)
                throws IOException {
            opened();
            try {
                if (stream == null) {
                    stream = new AppendStream(links.to(follower), timing);
                }
                return stream.exchange(request, stillWriting);
            } catch (IOException | StatusRuntimeException e) {
                close();
                throw new IOException(e.getMessage(), e);
            }
        }

        @Override
        public InstallSnapshotReplyProto install(InstallSnapshotRequestProto chunk) throws IOException {
            return installSnapshot(chunk);
        }

        @Override
        public void close() {
            if (stream != null) {
                stream.close();
                stream = null;
            }
        }
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return await(send(RaftMethods.SNAPSHOT, request.getServerRequest(), request, SNAPSHOT_PATIENCE_NANOS));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return await(send(RaftMethods.ELECT, request.getServerRequest(), request, timing.transferNanos()));
    }

    private <Q, A> ListenableFuture<A> send(
            MethodDescriptor<Q, A> method, RaftRpcRequestProto header, Q request, long patienceNanos)
            throws IOException {
        try {
            CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(patienceNanos, TimeUnit.NANOSECONDS);
            // A vote that Ratis stops waiting for is left to run: only its deadline shows that a link has gone dead.
            return ClientCalls.futureUnaryCall(
                    links.to(peer(header.getReplyId())).newCall(method, options), request);
        } catch (StatusRuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static <A> A await(Future<A> reply) throws IOException {
        try {
            return reply.get();
        } catch (InterruptedException | ExecutionException e) {
            throw asIoException(e);
        }
    }

    private static IOException asIoException(Exception failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return new InterruptedIOException();
        }
        return new IOException(failure.getMessage(), failure);
    }

    private RaftServer.Division opened() throws IOException {
        RaftServer.Division opened = division;
        if (opened == null) {
            throw new IOException("not started yet");
        }
        return opened;
    }

    private Peer peer(ByteString name) throws IOException {
        RaftServer.Division opened = opened();
        RaftPeerId id = RaftPeerId.valueOf(name);
        Appender appender = appenders.get(id);
        // A joiner has an appender before it is in the configuration.
        if (appender != null) {
            return appender.peer();
        }
        RaftPeer peer = opened.getRaftConf().getPeer(id);
        if (peer == null) {
            throw new IOException(id + " is not a member");
        }
        return RaftPeers.fromRatis(peer);
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public RpcType getRpcType() {
        return new GrpcRpcType();
    }

    // The node binds and closes the port, and the links dial and mend themselves, so the rest has nothing to do.

    @Override
    public @Nullable InetSocketAddress getInetSocketAddress() {
        return null;
    }

    @Override
    public void start() {}

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void close() {}
}
