package io.evenkeel.internal.ratis.replication;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.files.Durability;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.IOUtils;
import org.apache.ratis.util.ProtoUtils;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/**
 * Ratis servers in this process, joined by calls that a test can drop. None stands for election until it is told to.
 * They are plain Ratis, or have our appender and our guard on requests.
 */
final class Rig implements AutoCloseable {
    enum Kind {
        PLAIN,
        GUARDED
    }

    record Call(String from, String to, Object request, Thread thread) {}

    /** Ratis finds a transport by its class name. */
    public static final class InMemory implements RpcType {
        @Override
        public String name() {
            return InMemory.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull("member", Member.class);
        }
    }

    /** Both kinds of appender send a heartbeat every 100 ms. */
    private static final Timing TIMING = Timing.of(Duration.ofMillis(800), Duration.ZERO, Duration.ZERO);

    static {
        // This class and its subclass initialize each other, so two rigs that each began with one would deadlock.
        Objects.requireNonNull(LogAppender.DEFAULT_CLASS);
    }

    final RaftProperties properties = new RaftProperties();
    /** Those that were dropped too. */
    final Collection<Call> calls = new ConcurrentLinkedQueue<>();
    /** Decides for each call that is not cut off. */
    volatile Predicate<Call> drops = call -> false;
    /** No call reaches or leaves these. */
    final Set<String> cutOff = ConcurrentHashMap.newKeySet();

    private final RaftGroupId group = RaftGroupId.randomId();
    private final Kind kind;
    private final Path directory;
    private final Map<String, Member> members = new ConcurrentHashMap<>();
    private final List<ThreadGroup> threadGroups = new ArrayList<>();
    private final ClientId client = ClientId.randomId();

    Rig(Kind kind, Path scratch) {
        this.kind = kind;
        this.directory = scratch.resolve(kind.name());
        properties.set(RaftConfigKeys.Rpc.TYPE_KEY, InMemory.class.getName());
        RaftServerConfigKeys.Rpc.setTimeoutMin(properties, millis(200));
        // So that no leader steps down on a loaded machine.
        RaftServerConfigKeys.Rpc.setTimeoutMax(properties, millis(120_000));
        RaftServerConfigKeys.setStagingTimeout(properties, millis(120_000));
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, millis(120_000));
        RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
        RaftServerConfigKeys.Log.setAppendEntriesComposeEnabled(properties, false);
        RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf("64KB"));
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf("128KB"));
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf("64KB"));
        RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
        RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
    }

    static TimeDuration millis(long millis) {
        return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
    }

    /** @param ids one letter each, as in "abc" */
    static List<RaftPeer> peers(String ids) {
        return ids.chars()
                .mapToObj(Character::toString)
                .map(id -> RaftPeer.newBuilder().setId(id).setAddress(id + ":1").build())
                .toList();
    }

    /** Starts them all, and has the first elected. */
    Member found(String ids) throws Exception {
        for (RaftPeer peer : peers(ids)) {
            start(peer.getId().toString(), ids);
        }
        return member(ids.substring(0, 1)).elect();
    }

    Member start(String id, String founders) throws IOException {
        Member member = new Member(id, founders);
        if (kind == Kind.GUARDED) {
            IdleServer.start(member.raft());
        } else {
            member.server.start();
        }
        threadGroups.add(member.raft().getThreadGroup());
        members.put(id, member);
        return member;
    }

    Member member(String id) {
        return Objects.requireNonNull(members.get(id));
    }

    long count(String to, Class<?> type) {
        return calls.stream()
                .filter(call -> call.to().equals(to) && type.isInstance(call.request()))
                .count();
    }

    @Override
    public void close() {
        cutOff.addAll(members.keySet());
        // All at once, since each waits a second for its log's thread.
        members.values().stream()
                .map(member -> CompletableFuture.runAsync(
                        () -> IOUtils.cleanup(null, member.server), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        // A leader's thread would sleep out its election timeout.
        threadGroups.forEach(ThreadGroup::interrupt);
    }

    final class Member implements ServerFactory, RaftServerRpc, Appender.Calls {
        final Map<String, LogAppender> appenders = new ConcurrentHashMap<>();
        final List<String> failures = new CopyOnWriteArrayList<>();
        final RigMachine machine;
        final RaftServer server;

        volatile long lastTermStoodIn;

        private final String id;
        private final Durability durability = new Durability((what, cause) -> failures.add(what), () -> {});
        private final RequestGuard guard = new RequestGuard(durability, () -> lastTermStoodIn);

        private Member(String id, String founders) throws IOException {
            this.id = id;
            machine = new RigMachine(kind == Kind.GUARDED ? durability : null);
            RaftProperties own = new RaftProperties(properties);
            RaftServerConfigKeys.setStorageDir(
                    own, List.of(directory.resolve(id).toFile()));
            Parameters parameters = new Parameters();
            parameters.put("member", this, Member.class);
            server = RaftServer.newBuilder()
                    .setServerId(RaftPeerId.valueOf(id))
                    .setGroup(RaftGroup.valueOf(group, peers(founders)))
                    .setOption(RaftStorage.StartupOption.RECOVER)
                    .setProperties(own)
                    .setParameters(parameters)
                    .setStateMachine(machine)
                    .build();
        }

        RaftServer.Division raft() throws IOException {
            return server.getDivision(group);
        }

        Path file(String name) {
            return directory.resolve(id).resolve(group.getUuid().toString()).resolve(name);
        }

        /** The members that this one would ask for votes, as in "abc". */
        String voters() throws IOException {
            return raft().getRaftConf().getCurrentPeers().stream()
                    .map(peer -> peer.getId().toString())
                    .sorted()
                    .collect(Collectors.joining());
        }

        LogAppender appenderTo(String follower) {
            return Objects.requireNonNull(appenders.get(follower));
        }

        /** With no pre-vote. */
        void beginToStand() throws Exception {
            RaftServer.Division raft = raft();
            Method stand = raft.getClass().getDeclaredMethod("changeToCandidate", boolean.class);
            stand.setAccessible(true);
            eventually().until(() -> {
                synchronized (raft) {
                    boolean free = raft.getInfo().isFollower();
                    if (free) {
                        stand.invoke(raft, true);
                    }
                    return free || raft.getInfo().isLeader();
                }
            });
        }

        /** Holds one election, and says whether this member won it. */
        boolean stand() throws Exception {
            RaftServer.Division raft = raft();
            beginToStand();
            eventually().until(() -> !raft.getInfo().isCandidate());
            // It makes its appenders under this lock.
            synchronized (raft) {
                return raft.getInfo().isLeader();
            }
        }

        Member elect() {
            eventually().until(this::stand);
            eventually().until(() -> raft().getInfo().isLeaderReady());
            return this;
        }

        CompletableFuture<RaftClientReply> write() throws IOException {
            return server.submitClientRequestAsync(RaftClientRequest.newBuilder()
                    .setClientId(client)
                    .setServerId(server.getId())
                    .setGroupId(group)
                    .setCallId(CallId.getAndIncrement())
                    .setMessage(Message.EMPTY)
                    .setType(RaftClientRequest.writeRequestType())
                    .build());
        }

        /** Returns the entry's index. */
        long commit() throws Exception {
            return succeeded(write()).getLogIndex();
        }

        CompletableFuture<RaftClientReply> reconfigure(String ids) throws IOException {
            return server.setConfigurationAsync(
                    new SetConfigurationRequest(client, server.getId(), group, CallId.getAndIncrement(), peers(ids)));
        }

        SnapshotInfo snapshot() throws Exception {
            succeeded(server.snapshotManagementAsync(SnapshotManagementRequest.newCreate(
                    client, server.getId(), group, CallId.getAndIncrement(), 60_000, 1)));
            return machine.getLatestSnapshot();
        }

        AppendEntriesReplyProto receive(AppendEntriesRequestProto sent) throws IOException {
            AppendEntriesRequestProto request = sent.toBuilder()
                    .setServerRequest(inGroup(sent.getServerRequest()))
                    .build();
            return kind == Kind.GUARDED
                    ? guard.append(raft(), request)
                    : RequestGuard.appendInterruptibly(raft(), request);
        }

        InstallSnapshotReplyProto receive(InstallSnapshotRequestProto sent) throws IOException {
            InstallSnapshotRequestProto chunk = sent.toBuilder()
                    .setServerRequest(inGroup(sent.getServerRequest()))
                    .build();
            return kind == Kind.GUARDED ? guard.install(raft(), chunk) : server.installSnapshot(chunk);
        }

        RequestVoteReplyProto receive(RequestVoteRequestProto sent) throws IOException {
            RequestVoteRequestProto request = sent.toBuilder()
                    .setServerRequest(inGroup(sent.getServerRequest()))
                    .build();
            return kind == Kind.GUARDED ? guard.vote(raft(), request) : server.requestVote(request);
        }

        private RaftRpcRequestProto.Builder inGroup(RaftRpcRequestProto header) {
            return header.toBuilder().setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(group));
        }

        private Member addressee(RaftRpcRequestProto header, Object request) throws IOException {
            String to = header.getReplyId().toStringUtf8();
            Call call = new Call(id, to, request, Thread.currentThread());
            calls.add(call);
            if (cutOff.contains(id) || cutOff.contains(to) || !members.containsKey(to) || drops.test(call)) {
                throw new IOException(to + " is out of reach");
            }
            return member(to);
        }

        @Override
        public LogAppender newLogAppender(RaftServer.Division raft, LeaderState state, FollowerInfo follower) {
            LogAppender appender = kind == Kind.GUARDED
                    ? new Appender(raft, state, follower, this, TIMING, () -> {})
                    : LogAppender.newLogAppenderDefault(raft, state, follower);
            appenders.put(follower.getId().toString(), appender);
            return appender;
        }

        @Override
        public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
            if (request.getPreVote()) {
                throw new IOException("not told to stand");
            }
            return addressee(request.getServerRequest(), request).receive(request);
        }

        @Override
        public AppendEntriesReplyProto append(AppendEntriesRequestProto request, Runnable stillWriting)
                throws IOException {
            return addressee(request.getServerRequest(), request).receive(request);
        }

        @Override
        public InstallSnapshotReplyProto install(InstallSnapshotRequestProto chunk) throws IOException {
            return addressee(chunk.getServerRequest(), chunk).receive(chunk);
        }

        @Override
        public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
            return append(request, () -> {});
        }

        @Override
        public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto chunk) throws IOException {
            return install(chunk);
        }

        @Override
        public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request) {
            throw new UnsupportedOperationException("no test transfers");
        }

        @Override
        public RaftServerRpc newRaftServerRpc(RaftServer raft) {
            return this;
        }

        @Override
        public RpcType getRpcType() {
            return new InMemory();
        }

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

    static RaftClientReply succeeded(CompletableFuture<RaftClientReply> request) throws Exception {
        RaftClientReply reply = request.get(60, TimeUnit.SECONDS);
        assertThat(reply.isSuccess()).as("%s", reply).isTrue();
        return reply;
    }
}
