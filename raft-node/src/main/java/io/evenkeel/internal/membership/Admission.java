package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.net.Replies;
import io.evenkeel.internal.peer.AddressBook;
import io.evenkeel.internal.peer.Links;
import io.evenkeel.internal.peer.Names;
import io.evenkeel.internal.raft.RaftMember;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.JoinRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets this node into its cluster, and finds out when it has been put out. It has a thread of its own. */
public final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(10);
    // Thirty nodes without a leader must not all keep greeting one another.
    private static final int FEW = 3;
    private static final String WAY_BACK = "; to join again, move its data directory aside and start it";

    private final DataDirectory directory;
    private final List<Peer> listed;
    private final RaftMember raft;
    private final Links links;
    private final AddressBook book;
    private final Greeter greeter;
    private final Search search;
    private final Duration lease;
    private volatile NodeRecord record;
    private volatile @Nullable String waiting;

    public Admission(
            NodeConfig config,
            DataDirectory directory,
            NodeRecord record,
            RaftMember raft,
            Links links,
            AddressBook book) {
        this.directory = directory;
        this.record = record;
        this.listed = listedIn(config);
        this.raft = raft;
        this.links = links;
        this.book = book;
        this.greeter = new Greeter(links);
        this.search = new Search(record.peer(), listed, greeter);
        this.lease = config.failoverTimeout();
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
        if (!lastRan.equals(record.peer())) {
            HelloReply there = greeter.greet(List.of(lastRan)).answers().get(lastRan.getId());
            if (there != null && there.getPeer().equals(lastRan)) {
                String problem = "is a copy of the directory of %s, which is running at %s; a new node starts empty";
                throw DataDirectory.problem(
                        directory.root(), problem.formatted(lastRan.getId(), lastRan.getAddress()), null);
            }
        }
        if (record.cluster().isEmpty()) {
            directory.write(record);
        } else {
            startRaft(record);
        }
    }

    /**
     * Runs until interrupted.
     *
     * @throws EvenkeelException when this node cannot be a member
     */
    public void run(BooleanSupplier isInTouch) throws InterruptedException {
        boolean resumed = !record.cluster().isEmpty();
        if (!resumed) {
            Founding.Enter enter = search.run(this::waitBecause);
            startRaft(record.in(enter.cluster(), enter.founders(), enter.predecessors()));
        }
        boolean justFounded = !resumed && record.admitted();
        if (!record.admitted()) {
            join();
        }
        waiting = null;
        if (!justFounded) {
            // This round also tells the others where this node is now, and connects it to all of them.
            checkStanding(Integer.MAX_VALUE);
        }
        while (true) {
            Thread.sleep(Math.max(lease.toMillis(), 1_000));
            if (!isInTouch.getAsBoolean()) {
                checkStanding(FEW);
            }
        }
    }

    /** What keeps this node from being a member yet. */
    public Optional<String> waiting() {
        return Optional.ofNullable(waiting);
    }

    public EvenkeelException removed() {
        if (!record.admitted()) {
            return new EvenkeelException(
                    "the Raft leader changed while " + record.peer().getId() + " was joining; start it again");
        }
        return new EvenkeelException(record.peer().getId() + " was removed from the cluster, or replaced" + WAY_BACK);
    }

    public HelloReply answer(Peer caller) {
        search.greetedBy(caller);
        links.warm(caller);
        raft.heardFrom(caller);
        NodeRecord known = record;
        HelloReply.Builder reply = HelloReply.newBuilder()
                .setPeer(known.peer())
                .addAllListed(search.listing())
                .setCluster(known.cluster())
                .addAllFounders(known.founders())
                .addAllPredecessors(known.predecessors())
                .setTerm(raft.term())
                .addAllMembers(raft.view().members());
        raft.leader().map(book::locate).ifPresent(reply::setRaftLeader);
        return reply.build();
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

    private void join() throws InterruptedException {
        waitBecause("joining the cluster");
        long beganNanos = System.nanoTime();
        long clearNanos = beganNanos;
        while (true) {
            Status outcome = askToJoin();
            if (outcome.isOk()) {
                record = record.asAdmitted();
                directory.write(record);
                return;
            }
            // A member that has only just gone still looks alive for a moment.
            if (outcome.getCode() != Status.Code.ALREADY_EXISTS) {
                clearNanos = System.nanoTime();
            }
            if (outcome.getCode() == Status.Code.OUT_OF_RANGE || System.nanoTime() - clearNanos > lease.toNanos()) {
                throw new EvenkeelException("cannot join: " + Limits.clip(String.valueOf(outcome.getDescription())));
            }
            if (System.nanoTime() - beganNanos > lease.toNanos()) {
                waitBecause(Founding.NO_MAJORITY);
            }
            Thread.sleep(lease.toMillis() / 8);
        }
    }

    private Status askToJoin() throws InterruptedException {
        List<HelloReply> answers = greet(FEW);
        answers.forEach(this::requireNotRecovered);
        Optional<Peer> leader = raftLeaderIn(answers);
        if (leader.isEmpty()) {
            return Status.UNAVAILABLE;
        }
        try {
            Replies.<Done>of(answer ->
                            links.calling(leader.get(), JOIN_PATIENCE).join(JoinRequest.getDefaultInstance(), answer))
                    .get();
            return Status.OK;
        } catch (ExecutionException e) {
            return Replies.statusOf(e);
        }
    }

    private Optional<Peer> raftLeaderIn(List<HelloReply> answers) {
        return answers.stream()
                .filter(answer -> isOurs(answer) && answer.hasRaftLeader())
                .max(Comparator.comparingLong(HelloReply::getTerm))
                .map(HelloReply::getRaftLeader);
    }

    private void checkStanding(int peers) throws InterruptedException {
        List<HelloReply> answers = greet(peers);
        if (answers.stream().allMatch(answer -> answer.getMembersCount() == 0)) {
            answers.addAll(greeter.greet(raftLeaderIn(answers).stream().toList())
                    .answers()
                    .values());
        }
        for (HelloReply answer : answers) {
            requireNotRecovered(answer);
            // A Raft leader that was deposed before this node joined would not list it either.
            boolean knowsBetter = isOurs(answer) && answer.getTerm() >= raft.term();
            if (knowsBetter
                    && answer.getMembersCount() > 0
                    && answer.getMembersList().stream().noneMatch(member -> Names.same(member, record.peer()))) {
                throw removed();
            }
        }
    }

    /** Asks so many, at random, at the listed addresses and the known ones, since either may be out of date. */
    private List<HelloReply> greet(int count) throws InterruptedException {
        List<Peer> others = Stream.concat(raft.members().stream().map(book::locate), listed.stream())
                .filter(peer -> !peer.getId().equals(record.peer().getId()))
                .map(peer -> peer.toBuilder().clearIncarnation().build())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(others);
        List<HelloReply> answers = new ArrayList<>(greeter.greet(others.subList(0, Math.min(count, others.size())))
                .answers()
                .values());
        answers.stream().filter(this::isOurs).forEach(answer -> book.heardFrom(answer.getPeer()));
        return answers;
    }

    private void requireNotRecovered(HelloReply answer) {
        if (answer.getPredecessorsList().contains(record.cluster())) {
            throw new EvenkeelException(
                    "the cluster has been recovered without " + record.peer().getId() + WAY_BACK);
        }
    }

    private boolean isOurs(HelloReply answer) {
        return answer.getCluster().equals(record.cluster());
    }

    private void waitBecause(String why) {
        if (!why.equals(waiting)) {
            LOG.info("{}: {}", record.peer().getId(), why);
        }
        waiting = why;
    }
}
