package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.membership.Hellos;
import io.evenkeel.internal.protocol.membership.Membership;
import io.evenkeel.internal.protocol.membership.MembershipActions;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.protocol.membership.Observation;
import io.evenkeel.internal.protocol.membership.Setup;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.FirstRelease;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.JoinRequest;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.state.log.Limits;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs {@link Membership} on a thread of its own, against the real network, disk and Raft server. */
public final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(10);

    /** A hello that finds no room is dropped, and its sender calls again. */
    private static final int MAX_WAITING_EVENTS = 8 * Limits.MAX_MEMBERS;

    /** The replicated state, as far as membership needs it. */
    public interface Replica {
        boolean isInTouch();

        /** No token that it knows of is larger, nor any floor that has been set for them. */
        long highestToken();

        /** The cluster version; 0 while the replica is empty. */
        int version();

        CompletableFuture<Outcomes> propose(Command.Builder command);
    }

    private final Setup setup;
    private final DataDirectory directory;
    private final RaftMember raft;
    private final Reconfiguration members;
    private final Links links;
    private final AddressBook book;
    private final Replica replica;
    private final Greeter greeter;
    private final FirstReleasePeers firstRelease;
    private final Log log;
    private final BlockingQueue<Consumer<Membership>> events = new LinkedBlockingQueue<>();
    private volatile NodeRecord record;
    private volatile @Nullable String waiting;

    public Admission(
            NodeConfig config,
            boolean onFreshPorts,
            DataDirectory directory,
            NodeRecord record,
            RaftMember raft,
            Reconfiguration members,
            Links links,
            AddressBook book,
            Replica replica,
            Log log) {
        this.log = log;
        this.setup = new Setup(
                config.clusterName(), listedIn(config), config.mayFound(), config.failoverTimeout(), onFreshPorts);
        this.directory = directory;
        this.record = record;
        this.raft = raft;
        this.members = members;
        this.links = links;
        this.book = book;
        this.replica = replica;
        this.greeter = new Greeter(links);
        this.firstRelease = new FirstReleasePeers(config.id(), log);
        this.waiting = record.admitted() ? null : "looking for the other members";
    }

    static List<Peer> listedIn(NodeConfig config) {
        return config.members().entrySet().stream()
                .map(member -> Peer.newBuilder()
                        .setId(member.getKey())
                        .setAddress(member.getValue().toString())
                        .build())
                .toList();
    }

    /**
     * Starts Raft if the directory already has a cluster, so that trouble with it is the caller's to hear.
     *
     * @param lastRan this node as the directory last recorded it
     */
    public void resume(Peer lastRan) throws InterruptedException {
        if (!lastRan.equals(record.peer())
                && greeter.greet(List.of(lastRan)).stream()
                        .anyMatch(there -> there.getPeer().equals(lastRan))) {
            String problem = "is a copy of the directory of %s, which is running at %s; a new node starts empty";
            throw DataDirectory.problem(
                    directory.root(), problem.formatted(lastRan.getId(), lastRan.getAddress()), null);
        }
        if (record.cluster().isEmpty()) {
            directory.write(record);
        } else if (!record.isDefeated()) {
            startRaft(record);
        }
    }

    /**
     * Runs until interrupted.
     *
     * @throws EvenkeelException when this node cannot be a member
     */
    public void run() throws InterruptedException {
        Membership membership = new Membership(record, setup, new Effects(), System.nanoTime());
        while (true) {
            long wakeNanos = membership.step(System.nanoTime(), System.currentTimeMillis(), observe());
            waiting = membership.waiting().orElse(null);
            Consumer<Membership> event = events.poll(wakeNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            for (; event != null; event = events.poll()) {
                event.accept(membership);
            }
        }
    }

    /** What keeps this node from being a member yet. */
    public Optional<String> waiting() {
        return Optional.ofNullable(waiting).or(() -> firstRelease.problem().filter(why -> !replica.isInTouch()));
    }

    /** A member of that cluster has called this node's id. An empty node must then not found another. */
    public void calledByFirstRelease(Peer caller, String cluster) {
        if (record.cluster().isEmpty() && events.size() < MAX_WAITING_EVENTS) {
            HelloReply hello = FirstReleasePeers.awaiting(record.peer(), setup.name(), caller, cluster);
            events.add(membership -> membership.greetedBy(hello));
        }
    }

    /** Completes with whether that id was left out of a recovery. If so, it is no longer called. */
    public CompletableFuture<Boolean> forget(String id) {
        CompletableFuture<Boolean> known = new CompletableFuture<>();
        events.add(membership -> known.complete(membership.forget(id)));
        return known;
    }

    public EvenkeelException removed() {
        return new EvenkeelException(Membership.removal(record));
    }

    /** A node that has failed refuses, unless its cluster was defeated: that is news for the others. */
    public HelloReply answer(Peer caller, HelloRequest request) {
        if (!record.isDefeated()) {
            links.warm(caller);
            raft.heardFrom(caller);
        }
        if (request.hasCaller() && events.size() < MAX_WAITING_EVENTS) {
            HelloReply hello = request.getCaller().toBuilder().setPeer(caller).build();
            events.add(membership -> membership.greetedBy(hello));
        }
        Observation seen = observe();
        HelloReply.Builder reply = Hellos.answer(request.getCaller(), record, setup, seen).toBuilder()
                .setHasSessions(true);
        if (seen.raft().leading() && request.getCaller().getCluster().isEmpty()) {
            members.objectionTo(caller).ifPresent(reply::setObjection);
        }
        return reply.build();
    }

    private Observation observe() {
        return new Observation(
                raft.term(),
                raft.leader().map(book::locate).orElse(null),
                raft.view(),
                raft.members().stream().map(this::locate).toList(),
                replica.isInTouch(),
                replica.highestToken(),
                replica.version());
    }

    private Peer locate(Peer member) {
        return Peers.same(member, record.peer()) ? record.peer() : book.locate(member);
    }

    /** The record names the cluster only once Raft's files exist, and before any other node hears from this one. */
    private void startRaft(NodeRecord entered) {
        try {
            raft.load(directory.raft(), entered.cluster(), entered.founders());
            directory.write(entered);
            links.enter(entered.cluster());
            raft.open(entered.cluster());
            record = entered;
        } catch (IOException e) {
            throw DataDirectory.problem(directory.root(), "cannot be opened: " + DataDirectory.describe(e), e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each outcome is posted as an event, or the next step tries again.
    private final class Effects implements MembershipActions {
        @Override
        public void save(NodeRecord next) {
            directory.write(next);
            record = next;
        }

        @Override
        public void enter(NodeRecord entered) {
            startRaft(entered);
        }

        @Override
        public void greet(Peer address, HelloReply hello) {
            HelloRequest request = HelloRequest.newBuilder().setCaller(hello).build();
            greeter.greet(address, request, setup.listed().size()).whenComplete((answer, failure) -> {
                if (firstRelease.note(address, answer, record.cluster())) {
                    events.add(membership -> membership.unanswered(address, FirstRelease.CAUSE));
                    return;
                }
                if (failure != null) {
                    events.add(membership -> membership.unanswered(address, Greeter.causeOf(failure)));
                    return;
                }
                if (!answer.getCluster().isEmpty() && answer.getCluster().equals(record.cluster())) {
                    book.heardFrom(answer.getPeer());
                }
                events.add(membership -> membership.answered(address, answer));
            });
        }

        @Override
        public void askToJoin(Peer raftLeader) {
            Replies.<Done>of(answer ->
                            links.calling(raftLeader, JOIN_PATIENCE).join(JoinRequest.getDefaultInstance(), answer))
                    .whenComplete((done, failure) -> events.add(
                            failure == null
                                    ? Membership::admitted
                                    : membership -> refused(membership, Replies.statusOf(failure))));
        }

        private void refused(Membership membership, Status status) {
            String why = Limits.clip(String.valueOf(status.getDescription()));
            if (status.getCode() == Status.Code.OUT_OF_RANGE) {
                stop("cannot join: " + why);
            }
            membership.notAdmitted(status.getCode() == Status.Code.DEADLINE_EXCEEDED ? "no answer came" : why);
        }

        @Override
        public void standFirst() {
            raft.requests().standFirst();
        }

        @Override
        public void raiseTokens(long floor) {
            replica.propose(
                    Command.newBuilder().setRaiseTokens(RaiseTokens.newBuilder().setFloor(floor)));
        }

        @Override
        public void log(String news) {
            log.info(LOG, "{}: {}", record.peer().getId(), news);
        }

        @Override
        public void warn(String news) {
            log.warn(LOG, "{}: {}", record.peer().getId(), news);
        }

        @Override
        public void stop(String why) {
            throw new EvenkeelException(why);
        }
    }
}
