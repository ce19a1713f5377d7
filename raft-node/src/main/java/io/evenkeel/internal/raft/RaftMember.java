package io.evenkeel.internal.raft;

import io.evenkeel.internal.core.RaftView;
import io.evenkeel.internal.core.Timing;
import io.evenkeel.internal.net.Replies;
import io.evenkeel.internal.net.Threads;
import io.evenkeel.internal.peer.Links;
import io.evenkeel.internal.peer.Names;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** This node's Ratis server, in our own terms. It exists before it is started, so that the port can be bound first. */
public final class RaftMember implements AutoCloseable {
    private static final int MAX_ENTRY_BYTES = 32 * 1024;
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

    private final Peer self;
    private final Timing timing;
    private final ClientId client = ClientId.randomId();
    private final Arrivals arrivals = new Arrivals();
    private final Campaigns campaigns;
    private final Transport transport;
    private final RaftEvents events;
    private final ExecutorService handlers;
    // Ratis takes its server lock to accept a request, and a slow disk can hold that lock.
    private final ExecutorService requests;
    private volatile @Nullable RaftServer server;
    private volatile RaftServer.@Nullable Division division;

    public RaftMember(Peer self, Timing timing, Links links, Threads threads, RaftEvents events) {
        this.self = self;
        this.timing = timing;
        this.events = events;
        this.campaigns = new Campaigns(timing, new SplittableRandom(), System.nanoTime());
        this.transport = new Transport(links, timing, campaigns, events::changed);
        this.handlers = threads.pool("raft-call", 2 * Limits.MAX_MEMBERS);
        this.requests = threads.serial("raft-write", 256);
    }

    public ServerServiceDefinition service() {
        return new RaftService(() -> started().getRaftServer(), arrivals, campaigns, handlers).definition();
    }

    /**
     * Opens the storage. Nothing is sent or answered until {@link #open}.
     *
     * @param founders the first configuration; empty for a node that joins, which learns it from the log
     */
    public void load(Path directory, String cluster, List<Peer> founders) throws IOException {
        RaftServer built = RaftServer.newBuilder()
                .setServerId(RaftPeers.idOf(self))
                .setGroup(RaftGroup.valueOf(RaftPeers.groupOf(cluster), RaftPeers.toRatis(founders)))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(RatisSettings.of(directory, timing))
                .setParameters(GrpcRpcType.parametersFor(transport))
                .setStateMachine(new ReplicaMachine(client, arrivals, transport, events, this::askForSnapshot))
                // Ratis would make a group of its own, which a JVM never lets go of.
                .setThreadGroup(Thread.currentThread().getThreadGroup())
                .build();
        server = built;
        try {
            built.start();
        } catch (CompletionException | IllegalStateException e) {
            throw new IOException(e);
        }
    }

    public void open(String cluster) throws IOException {
        RaftServer.Division loaded = Objects.requireNonNull(server).getDivision(RaftPeers.groupOf(cluster));
        transport.open(loaded);
        division = loaded;
    }

    /** Ratis has several ways to close itself, and announces only some of them. */
    public boolean hasStopped() {
        RaftServer.Division opened = division;
        return opened != null && !opened.getInfo().isAlive();
    }

    public boolean wasRemoved() {
        return transport.wasToldToStop() || members().stream().noneMatch(member -> Names.same(member, self));
    }

    public RaftView view() {
        RaftServer.Division opened = division;
        if (opened == null || !opened.getInfo().isLeaderReady()) {
            return RaftView.following(leader().map(Peer::getId).orElse(null));
        }
        List<Peer> members = members();
        RaftConfiguration configuration = opened.getRaftConf();
        // While a change is under way, a newcomer is no help toward the old majority.
        List<Peer> voters = configuration.getPreviousPeers().stream()
                .map(RaftPeers::fromRatis)
                .toList();
        Set<String> live = transport
                .appenders()
                .filter(Appender::isLive)
                .map(appender -> RaftPeers.fromRatis(appender.getFollower().getPeer()))
                .filter(peer -> members.contains(peer) && (voters.isEmpty() || voters.contains(peer)))
                .map(Peer::getId)
                .collect(Collectors.toUnmodifiableSet());

        boolean settled = voters.isEmpty()
                && configuration.getLogEntryIndex() <= opened.getRaftLog().getLastCommittedIndex();
        return new RaftView(self.getId(), true, live, settled ? members : List.of());
    }

    public boolean isGone(Peer member) {
        return transport
                .appenders()
                .anyMatch(appender -> appender.getFollowerId().equals(RaftPeers.idOf(member)) && appender.isGone());
    }

    public void heardFrom(Peer peer) {
        transport
                .appenders()
                .filter(appender -> appender.getFollowerId().equals(RaftPeers.idOf(peer)))
                .forEach(Appender::followerIsBack);
    }

    public long term() {
        RaftServer.Division opened = division;
        return opened == null ? 0 : opened.getInfo().getCurrentTerm();
    }

    public Optional<Peer> leader() {
        return Optional.ofNullable(division)
                .flatMap(opened -> Optional.ofNullable(opened.getInfo().getLeaderId())
                        .map(id -> opened.getRaftConf().getPeer(id)))
                .map(RaftPeers::fromRatis);
    }

    /** The newest configuration in this node's log, at the addresses that the members joined with. */
    public List<Peer> members() {
        RaftServer.Division opened = division;
        return opened == null
                ? List.of()
                : opened.getRaftConf().getCurrentPeers().stream()
                        .map(RaftPeers::fromRatis)
                        .sorted(Comparator.comparing(Peer::getId))
                        .toList();
    }

    /** Commits an entry. Fails with UNAVAILABLE unless this node is the Raft leader. */
    public CompletableFuture<Outcomes> append(Entry entry) {
        if (entry.getSerializedSize() > MAX_ENTRY_BYTES) {
            return CompletableFuture.failedFuture(
                    Replies.refusal(Status.INVALID_ARGUMENT, "an entry has at most " + MAX_ENTRY_BYTES + " bytes"));
        }
        return request(raft -> {
                    awaitReady(raft.getInfo());
                    Entry stamped = entry.toBuilder()
                            .setWallMillis(System.currentTimeMillis())
                            .build();
                    return raft.getRaftServer()
                            .submitClientRequestAsync(RaftClientRequest.newBuilder()
                                    .setClientId(client)
                                    .setServerId(raft.getId())
                                    .setGroupId(raft.getMemberId().getGroupId())
                                    .setCallId(CallId.getAndIncrement())
                                    .setMessage(Message.valueOf(ByteString.copyFrom(stamped.toByteArray())))
                                    .setType(RaftClientRequest.writeRequestType())
                                    .build());
                })
                .thenApply(RaftMember::outcomes);
    }

    public CompletableFuture<?> transferTo(Peer target) {
        return request(raft -> raft.getRaftServer()
                .transferLeadershipAsync(new TransferLeadershipRequest(
                        client,
                        raft.getId(),
                        raft.getMemberId().getGroupId(),
                        CallId.getAndIncrement(),
                        RaftPeers.idOf(target),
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
    private void askForSnapshot() {
        request(raft -> raft.getRaftServer()
                .snapshotManagementAsync(SnapshotManagementRequest.newCreate(
                        client, raft.getId(), raft.getMemberId().getGroupId(), CallId.getAndIncrement(), 3_000, 1)));
    }

    private interface Request {
        CompletableFuture<RaftClientReply> send(RaftServer.Division raft) throws IOException, InterruptedException;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed on the next line.
    private CompletableFuture<RaftClientReply> request(Request request) {
        return Replies.from(requests, () -> request.send(started()))
                .thenCompose(Function.identity())
                .thenApply(reply -> {
                    if (!reply.isSuccess()) {
                        throw Replies.refusal(Status.UNAVAILABLE, String.valueOf(reply.getException()));
                    }
                    return reply;
                });
    }

    /** Followers hear of a new Raft leader a commit before it takes writes, and send theirs at once. */
    private void awaitReady(DivisionInfo info) throws InterruptedException {
        long deadline = System.nanoTime() + timing.heartbeatNanos();
        while (info.isLeader() && !info.isLeaderReady() && deadline - System.nanoTime() > 0) {
            Thread.sleep(1);
        }
    }

    private static Outcomes outcomes(RaftClientReply reply) {
        try {
            return Outcomes.parseFrom(reply.getMessage().getContent().asReadOnlyByteBuffer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ratis returns at once from a close that it has begun by itself, while it still holds its files. */
    private void awaitClosed() {
        RaftServer.Division opened = division;
        long deadline = System.nanoTime() + CLOSE_PATIENCE.toNanos();
        while (opened != null
                && opened.getInfo().getLifeCycleState() == LifeCycle.State.CLOSING
                && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(5_000_000);
        }
    }

    private RaftServer.Division started() {
        RaftServer.Division opened = division;
        if (opened == null) {
            throw Replies.refusal(Status.UNAVAILABLE, self.getId() + " has no cluster yet");
        }
        return opened;
    }

    @Override
    public void close() throws IOException {
        requests.shutdown();
        handlers.shutdown();
        try {
            RaftServer built = server;
            if (built != null) {
                built.close();
            }
            awaitClosed();
        } finally {
            requests.shutdownNow();
            handlers.shutdownNow();
        }
    }
}
