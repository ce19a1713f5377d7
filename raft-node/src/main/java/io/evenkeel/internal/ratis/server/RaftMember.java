package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.RaftPeers;
import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.ratis.replication.Appender;
import io.evenkeel.internal.ratis.replication.GrpcRpcType;
import io.evenkeel.internal.ratis.replication.IdleServer;
import io.evenkeel.internal.ratis.replication.LeaderContact;
import io.evenkeel.internal.ratis.replication.PreVoteThrottle;
import io.evenkeel.internal.ratis.replication.RaftService;
import io.evenkeel.internal.ratis.replication.Transport;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** This node's Ratis server, in our own terms. It exists before it is started, so that the port can be bound first. */
public final class RaftMember implements AutoCloseable {
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

    private final Peer self;
    private final Timing timing;
    private final LeaderContact contact = new LeaderContact();
    private final PreVoteThrottle preVotes;
    private final Durability durability;
    private final Transport transport;
    private final ExecutorService handlers;
    private final ExecutorService writer;
    private final RaftRequests requests;
    private final RaftEvents events;
    private final ImportWriter importWriter;
    private volatile ReplicaMachine machine;
    private volatile boolean closed;
    private volatile @Nullable RaftServer server;
    private volatile RaftServer.@Nullable Division division;
    private volatile @Nullable Members members;

    /** Every step and every call from a peer asks for the members, which seldom change. */
    private record Members(RaftConfiguration source, List<Peer> peers) {}

    public RaftMember(
            Peer self, Timing timing, Links links, Threads threads, RaftEvents events, Durability.Format format) {
        this.self = self;
        this.timing = timing;
        this.preVotes = new PreVoteThrottle(timing, new SplittableRandom(), System.nanoTime());
        this.durability =
                new Durability((what, e) -> events.failed("cannot write " + what + ": " + e.getMessage(), e), format);
        this.transport = new Transport(links, timing, preVotes, durability, events::changed);
        this.handlers = threads.pool("raft-call", 2 * Limits.MAX_MEMBERS);
        this.writer = threads.serial("raft-write", 256);
        this.requests = new RaftRequests(timing, this::started, durability, writer);
        this.events = events;
        this.machine = newMachine();
        this.importWriter = new ImportWriter(requests, events);
    }

    public ServerServiceDefinition service() {
        return new RaftService(this::started, durability, contact, preVotes, handlers).definition();
    }

    /**
     * Opens the storage, in place of any that was open. Nothing is sent or answered until {@link #open}.
     *
     * @param founders the first configuration; empty for a node that joins, which learns it from the log
     */
    public synchronized void load(Path directory, String cluster, List<Peer> founders) throws IOException {
        if (closed) {
            throw new IOException("the node is closing");
        }
        unload();
        RaftServer built = RaftServer.newBuilder()
                .setServerId(RaftPeers.idOf(self))
                .setGroup(RaftGroup.valueOf(RaftPeers.groupOf(cluster), RaftPeers.toRatis(founders)))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(RatisSettings.of(directory, timing))
                .setParameters(GrpcRpcType.parametersFor(transport))
                .setStateMachine(machine)
                // Ratis would make a group of its own, which a JVM never lets go of.
                .setThreadGroup(Thread.currentThread().getThreadGroup())
                .build();
        server = built;
        try {
            IdleServer.start(built.getDivision(RaftPeers.groupOf(cluster)));
        } catch (CompletionException | IllegalStateException e) {
            throw new IOException(e);
        }
    }

    public void open(String cluster) throws IOException {
        RaftServer.Division loaded = Objects.requireNonNull(server).getDivision(RaftPeers.groupOf(cluster));
        transport.open(loaded);
        division = loaded;
    }

    /** Closes the server, so that another can be loaded. */
    public synchronized void unload() throws IOException {
        RaftServer built = server;
        if (built != null) {
            RaftServer.Division opened = division;
            division = null;
            server = null;
            built.close();
            awaitClosed(opened);
            machine = newMachine();
        }
    }

    private ReplicaMachine newMachine() {
        return new ReplicaMachine(transport, events, durability, requests::askForSnapshot);
    }

    /** Ratis has several ways to close itself, and announces only some of them. The node asks this regularly. */
    public boolean hasStopped() {
        RaftServer.Division opened = division;
        if (opened != null) {
            durability.watchVote(opened, handlers);
        }
        return opened != null && !opened.getInfo().isAlive() && isVoterIn(opened) && opened.equals(division);
    }

    /** Ratis closes when a node that its own log leaves out hears from no leader. That is no fault: it can be loaded again. */
    public boolean isShutOut() {
        RaftServer.Division opened = division;
        return opened != null && !closed && !opened.getInfo().isAlive() && !isVoterIn(opened);
    }

    private boolean isVoterIn(RaftServer.Division opened) {
        return opened.getRaftConf().getCurrentPeers().stream()
                .anyMatch(peer -> peer.getId().equals(opened.getId()));
    }

    /** A Raft leader whose replica is of format 1 imports that before it leads. The node asks this at every step. */
    public void continueImport() {
        RaftServer.Division opened = division;
        if (opened != null && opened.getInfo().isLeaderReady()) {
            machine.awaitingImport().ifPresent(importWriter::writeNextPart);
        }
    }

    public RaftView view() {
        RaftServer.Division opened = division;
        if (opened == null
                || !opened.getInfo().isLeaderReady()
                || machine.awaitingImport().isPresent()) {
            return RaftView.following(term(), leader().map(Peer::getId).orElse(null));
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
                .map(Appender::peer)
                .filter(peer -> members.contains(peer) && (voters.isEmpty() || voters.contains(peer)))
                .map(Peer::getId)
                .collect(Collectors.toUnmodifiableSet());

        boolean settled = voters.isEmpty()
                && configuration.getLogEntryIndex() <= opened.getRaftLog().getLastCommittedIndex();
        long flushed = opened.getRaftLog().getFlushIndex();
        long ahead = transport
                .appenders()
                .filter(appender -> appender.getFollower().getMatchIndex() > flushed)
                .count();
        return new RaftView(
                term(), self.getId(), true, live, settled ? members : List.of(), 2 * ahead > members.size());
    }

    /** When this node was last in touch with a majority, and had applied all that was committed. */
    public Optional<Long> upToDateNanos(RaftView view, long now) {
        if (view.leading()) {
            return Optional.of(now)
                    .filter(time -> 2 * (view.live().size() + 1) > members().size());
        }
        return Optional.ofNullable(division)
                .flatMap(opened -> contact.upToDateNanos(opened.getInfo().getLastAppliedIndex()));
    }

    public void heardFrom(Peer peer) {
        appendersTo(peer).forEach(Appender::followerIsBack);
    }

    public void hastenHeartbeat(Peer peer) {
        appendersTo(peer).forEach(Appender::hastenHeartbeat);
    }

    private Stream<Appender> appendersTo(Peer peer) {
        return transport.appenders().filter(appender -> Peers.same(appender.peer(), peer));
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
        if (opened == null) {
            return List.of();
        }
        RaftConfiguration configuration = opened.getRaftConf();
        Members known = members;
        if (known == null || !known.source().equals(configuration)) {
            known = new Members(
                    configuration,
                    configuration.getCurrentPeers().stream()
                            .map(RaftPeers::fromRatis)
                            .sorted(Comparator.comparing(Peer::getId))
                            .toList());
            members = known;
        }
        return known.peers();
    }

    public RaftRequests requests() {
        return requests;
    }

    /** Ratis returns at once from a close that it has begun by itself, while it still holds its files. */
    private static void awaitClosed(RaftServer.@Nullable Division opened) {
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
    public synchronized void close() throws IOException {
        closed = true;
        writer.shutdown();
        handlers.shutdown();
        try {
            RaftServer built = server;
            if (built != null) {
                built.close();
            }
            awaitClosed(division);
        } finally {
            writer.shutdownNow();
            handlers.shutdownNow();
        }
    }
}
