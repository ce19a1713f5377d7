package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.membership.Hellos;
import io.evenkeel.internal.protocol.membership.MemberChanges;
import io.evenkeel.internal.protocol.membership.Membership;
import io.evenkeel.internal.protocol.membership.MembershipActions;
import io.evenkeel.internal.protocol.membership.MembershipConfig;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.protocol.membership.Observation;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.FirstRelease;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Wish;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.state.log.Limits;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs {@link Membership} on a thread of its own, against the real network, disk and Raft server. */
public final class MembershipLoop {
    private static final Logger LOG = LoggerFactory.getLogger(MembershipLoop.class);

    /** The rules give up sooner. This is for a thread that a stalled disk holds. */
    private static final Duration DEPARTURE_PATIENCE = Duration.ofSeconds(11);

    /** A hello that finds no room is dropped, and its sender calls again. */
    private static final int MAX_WAITING_EVENTS = 8 * Limits.MAX_MEMBERS;

    /** The replicated state, as far as membership needs it. */
    public interface Replica {
        boolean isInTouch();

        Observation.Replicated state();

        CompletableFuture<Outcomes> propose(Command.Builder command);

        /** The node has become a member, or its reason to wait has changed. */
        void changed();

        /** Drops what it has kept of a cluster that it never became a member of. */
        void forget();
    }

    private final NodeConfig config;
    private final MembershipConfig membershipConfig;
    private final DataDirectory directory;
    private final RaftMember raft;
    private final Links links;
    private final AddressBook book;
    private final Replica replica;
    private final Greeter greeter;
    private final FirstReleasePeers firstRelease;
    private final Threads threads;
    private final Log log;
    private final BlockingQueue<Consumer<Membership>> events = new LinkedBlockingQueue<>();
    private final CountDownLatch departed = new CountDownLatch(1);
    private volatile NodeRecord record;
    private volatile Notice notice;
    private volatile Notice leaderNotice = Notice.getDefaultInstance();
    private volatile boolean isMember;
    private volatile @Nullable String waiting;

    public MembershipLoop(
            NodeConfig config,
            boolean onFreshPorts,
            DataDirectory directory,
            NodeRecord record,
            RaftMember raft,
            Links links,
            AddressBook book,
            Replica replica,
            Threads threads) {
        boolean discovers = config.discovery().isPresent();
        this.config = config;
        this.threads = threads;
        this.log = threads.log();
        this.membershipConfig = new MembershipConfig(
                config.clusterName(),
                discovers ? List.of() : listedIn(config),
                config.discovery().map(Address::toString).orElse(""),
                discovers ? config.expected() : 0,
                config.mayFound(),
                Timing.silenceUnder(config.failoverTimeout()),
                onFreshPorts);
        this.directory = directory;
        this.record = record;
        this.raft = raft;
        this.links = links;
        this.book = book;
        this.replica = replica;
        this.greeter = new Greeter(links);
        this.firstRelease = new FirstReleasePeers(config.id(), log);
        this.isMember = record.admitted();
        this.notice =
                Notice.newBuilder().setWish(isMember ? Wish.STAY : Wish.JOIN).build();
        this.waiting = isMember ? null : "looking for the other members";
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
        ExecutorService lookups = threads.serial("discovery", 1);
        try {
            Membership membership = new Membership(record, membershipConfig, new Effects(lookups), System.nanoTime());
            while (true) {
                long wakeNanos = membership.step(System.nanoTime(), System.currentTimeMillis(), observe());
                publish(membership);
                Consumer<Membership> event = events.poll(wakeNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
                for (; event != null; event = events.poll()) {
                    event.accept(membership);
                }
            }
        } finally {
            departed.countDown();
            lookups.shutdownNow();
        }
    }

    private void publish(Membership membership) {
        boolean isNews =
                isMember != membership.isMember() || !membership.waiting().equals(Optional.ofNullable(waiting));
        leaderNotice = membership.leaderNotice();
        waiting = membership.waiting().orElse(null);
        isMember = membership.isMember();
        if (isNews) {
            replica.changed();
        }
    }

    /** Has the rules applied now, since what they observe has changed. */
    public void wake() {
        if (events.isEmpty()) {
            events.add(membership -> {});
        }
    }

    /** Returns once the Raft leader has made any change of members that this node's stop calls for, or will not. */
    public void depart(boolean leave) throws InterruptedException {
        events.add(membership -> membership.depart(leave, System.nanoTime()));
        departed.await(DEPARTURE_PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Whether it has ever been a member. Until then its replica may yet be thrown away. */
    public boolean wasAdmitted() {
        return record.admitted();
    }

    /** What keeps this node from being a member, or from being in touch with the others. */
    public Optional<String> waiting() {
        if (!isMember) {
            return Optional.ofNullable(waiting);
        }
        return firstRelease.problem().or(() -> Optional.ofNullable(waiting)).filter(why -> !replica.isInTouch());
    }

    /** A node that is out of touch does not know who is missing. */
    public void describe(ClusterStatus.Builder status) {
        if (isMember && replica.isInTouch()) {
            MemberReport.addTo(status, leaderNotice);
        }
    }

    /** A member of that cluster has called this node's id. An empty node must then not found another. */
    public void calledByFirstRelease(Peer caller, String cluster) {
        if (record.cluster().isEmpty() && events.size() < MAX_WAITING_EVENTS) {
            HelloReply hello = FirstReleasePeers.awaiting(record.peer(), membershipConfig.name(), caller, cluster);
            events.add(membership -> membership.greetedBy(hello));
        }
    }

    /** Whether the cluster still calls a node of that id. */
    public boolean remembers(String id) {
        return record.seats().stream().anyMatch(seat -> seat.getId().equals(id));
    }

    /** Throws a gRPC status unless this is the Raft leader, and an operator may remove that member. */
    public Done checkRemoval(String id) {
        RaftView view = raft.view();
        if (view.members().isEmpty()) {
            throw Replies.refusal(
                    Status.UNAVAILABLE,
                    view.leading() ? "another change of members is under way" : "not the Raft leader");
        }
        MemberChanges.objectionToRemoving(id, view).ifPresent(why -> {
            throw Replies.refusal(Status.FAILED_PRECONDITION, why);
        });
        return Done.getDefaultInstance();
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
        // In this order, so that members which are older than the notice never come with one that says all is done.
        Notice posted = notice;
        return Hellos.answer(request.getCaller(), record, membershipConfig, observe(), posted);
    }

    private Observation observe() {
        return new Observation(
                raft.leader().map(book::locate).orElse(null),
                raft.view(),
                raft.members().stream().map(this::locate).toList(),
                raft.isShutOut(),
                replica.isInTouch(),
                replica.state());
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
        private final ExecutorService lookups;

        Effects(ExecutorService lookups) {
            this.lookups = lookups;
        }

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
        public void startOver(NodeRecord empty) {
            try {
                links.enter("");
                raft.unload();
                save(empty);
                directory.deleteRaft();
                replica.forget();
            } catch (IOException e) {
                throw DataDirectory.problem(directory.root(), "cannot be emptied: " + DataDirectory.describe(e), e);
            }
        }

        @Override
        public void post(Notice next) {
            notice = next;
        }

        @Override
        public void greet(Peer address, HelloReply hello) {
            HelloRequest request = HelloRequest.newBuilder().setCaller(hello).build();
            int crowd = Math.max(membershipConfig.listed().size(), membershipConfig.expected());
            greeter.greet(address, request, crowd).whenComplete((answer, failure) -> {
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
        public void lookUp() {
            lookups.execute(() -> {
                List<String> found =
                        config.discover().stream().map(Address::toString).toList();
                events.add(membership -> membership.resolved(found));
            });
        }

        @Override
        public void reconfigure(List<Peer> expected, List<Peer> wanted) {
            raft.requests().reconfigure(expected, wanted).whenComplete((changed, failure) -> {
                if (failure != null) {
                    log.debug(LOG, "{}: could not change the members", config.id(), failure);
                }
                events.add(membership -> membership.reconfigured(failure == null, System.nanoTime()));
            });
        }

        @Override
        public void transferRaftLeadership(Peer target) {
            raft.requests().transferTo(target);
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
            log.info(LOG, "{}: {}", config.id(), news);
        }

        @Override
        public void warn(String news) {
            log.warn(LOG, "{}: {}", config.id(), news);
        }

        @Override
        public void departed() {
            departed.countDown();
        }

        @Override
        public void stop(String why) {
            throw new EvenkeelException(why);
        }
    }
}
