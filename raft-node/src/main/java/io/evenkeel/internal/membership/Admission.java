package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets this node into its cluster, and finds out when it has been put out. It has a thread of its own. */
public final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final RaftMember raft;
    private final Links links;
    private final AddressBook book;
    private final Duration lease;
    private final Greeter greeter;
    private final Search search;
    private final Entrance entrance;
    private final RemovalDetector removal;
    private final Joining joining;
    private volatile @Nullable String waiting;

    public Admission(
            NodeConfig config,
            DataDirectory directory,
            NodeRecord record,
            RaftMember raft,
            Links links,
            AddressBook book) {
        this.raft = raft;
        this.links = links;
        this.book = book;
        this.lease = config.failoverTimeout();
        List<Peer> listed = listedIn(config);
        this.greeter = new Greeter(links);
        this.search = new Search(record.peer(), listed, greeter);
        this.entrance = new Entrance(directory, record, raft, links, greeter);
        PeerProbe probe = new PeerProbe(entrance::record, listed, raft, book, greeter);
        this.removal = new RemovalDetector(entrance::record, raft, probe);
        this.joining = new Joining(probe, removal, links, lease);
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
        entrance.resume(lastRan);
    }

    /**
     * Runs until interrupted.
     *
     * @throws EvenkeelException when this node cannot be a member
     */
    public void run(BooleanSupplier isInTouch) throws InterruptedException {
        boolean resumed = !entrance.record().cluster().isEmpty();
        if (!resumed) {
            entrance.enter(search.run(this::waitBecause));
        }
        boolean justFounded = !resumed && entrance.record().admitted();
        if (!entrance.record().admitted()) {
            joining.run(this::waitBecause);
            entrance.noteAdmitted();
        }
        waiting = null;
        if (justFounded) {
            FirstElection.hasten(entrance.record(), greeter, raft, lease);
        } else {
            // This round also tells the others where this node is now, and connects it to all of them.
            removal.check(PeerProbe.ALL);
        }
        while (true) {
            Thread.sleep(Math.max(lease.toMillis(), 1_000));
            if (!isInTouch.getAsBoolean()) {
                removal.check(PeerProbe.FEW);
            }
        }
    }

    /** What keeps this node from being a member yet. */
    public Optional<String> waiting() {
        return Optional.ofNullable(waiting);
    }

    public EvenkeelException removed() {
        return removal.removed();
    }

    public HelloReply answer(Peer caller) {
        search.greetedBy(caller);
        links.warm(caller);
        raft.heardFrom(caller);
        NodeRecord known = entrance.record();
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

    private void waitBecause(String why) {
        if (!why.equals(waiting)) {
            LOG.info("{}: {}", entrance.record().peer().getId(), why);
        }
        waiting = why;
    }
}
