package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.RaftPeers;
import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ProtoUtils;
import org.jspecify.annotations.Nullable;

/** What this node asks of its own Ratis server. No call blocks. */
public final class RaftRequests {
    private static final int MAX_ENTRY_BYTES = 32 * 1024;

    private final ClientId client = ClientId.randomId();
    private final Timing timing;
    private final Supplier<RaftServer.Division> division;
    private final Durability durability;
    // Ratis takes its server lock to accept a request, and a slow disk can hold that lock.
    private final Executor thread;

    RaftRequests(Timing timing, Supplier<RaftServer.Division> division, Durability durability, Executor thread) {
        this.timing = timing;
        this.division = division;
        this.durability = durability;
        this.thread = thread;
    }

    /** Commits an entry. Fails with UNAVAILABLE unless this node is the Raft leader. */
    public CompletableFuture<Outcomes> append(Entry entry) {
        if (entry.getSerializedSize() > MAX_ENTRY_BYTES) {
            return CompletableFuture.failedFuture(
                    Replies.refusal(Status.INVALID_ARGUMENT, "an entry has at most " + MAX_ENTRY_BYTES + " bytes"));
        }
        return request(raft -> {
                    durability.raiseFormat();
                    Entry stamped = entry.toBuilder()
                            .setWallMillis(System.currentTimeMillis())
                            .build();
                    // The server would only pass this on to the division, by way of one more thread.
                    return ((RaftClientAsynchronousProtocol) raft)
                            .submitClientRequestAsync(RaftClientRequest.newBuilder()
                                    .setClientId(client)
                                    .setServerId(raft.getId())
                                    .setGroupId(raft.getMemberId().getGroupId())
                                    .setCallId(CallId.getAndIncrement())
                                    .setMessage(Message.valueOf(ByteString.copyFrom(stamped.toByteArray())))
                                    .setType(RaftClientRequest.writeRequestType())
                                    .build());
                })
                .thenApply(RaftRequests::outcomes);
    }

    public CompletableFuture<?> transferTo(Peer target) {
        return transfer(RaftPeers.idOf(target));
    }

    public CompletableFuture<?> stepDown() {
        return transfer(null);
    }

    private CompletableFuture<?> transfer(@Nullable RaftPeerId target) {
        return request(raft -> raft.getRaftServer()
                .transferLeadershipAsync(new TransferLeadershipRequest(
                        client,
                        raft.getId(),
                        raft.getMemberId().getGroupId(),
                        CallId.getAndIncrement(),
                        target,
                        timing.transferNanos() / 1_000_000)));
    }

    /** Changes the configuration, if it is still the expected one and no other change is under way. */
    public CompletableFuture<?> reconfigure(List<Peer> expected, List<Peer> wanted) {
        SetConfigurationRequest.Arguments change = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(RaftPeers.toRatis(expected))
                .setListenersInCurrentConf(List.of())
                .setServersInNewConf(RaftPeers.toRatis(wanted))
                .build();
        return request(raft -> raft.getRaftServer()
                .setConfigurationAsync(new SetConfigurationRequest(
                        client, raft.getId(), raft.getMemberId().getGroupId(), CallId.getAndIncrement(), change)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The state machine reports a failed write, and asks again.
    void askForSnapshot() {
        request(raft -> raft.getRaftServer()
                .snapshotManagementAsync(SnapshotManagementRequest.newCreate(
                        client, raft.getId(), raft.getMemberId().getGroupId(), CallId.getAndIncrement(), 3_000, 1)));
    }

    /** Starts the cluster's first election now, with no pre-vote, unless this node has heard of one. */
    public CompletableFuture<?> standFirst() {
        return Replies.from(thread, () -> {
            RaftServer.Division raft = division.get();
            StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.newBuilder()
                    .setServerRequest(RaftRpcRequestProto.newBuilder()
                            .setRequestorId(raft.getId().toByteString())
                            .setReplyId(raft.getId().toByteString())
                            .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(
                                    raft.getMemberId().getGroupId())))
                    // Ratis refuses this once the node has reached a later term.
                    .setLeaderLastEntry(TermIndexProto.newBuilder().setTerm(0).setIndex(0))
                    .build();
            return raft.getRaftServer().startLeaderElection(request);
        });
    }

    private interface Request {
        CompletableFuture<RaftClientReply> send(RaftServer.Division raft) throws IOException, InterruptedException;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed on the next line.
    private CompletableFuture<RaftClientReply> request(Request request) {
        return Replies.from(thread, () -> request.send(division.get()))
                .thenCompose(Function.identity())
                .thenApply(reply -> {
                    if (!reply.isSuccess()) {
                        throw Replies.refusal(Status.UNAVAILABLE, String.valueOf(reply.getException()));
                    }
                    return reply;
                });
    }

    private static Outcomes outcomes(RaftClientReply reply) {
        try {
            return Outcomes.parseFrom(reply.getMessage().getContent().asReadOnlyByteBuffer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
