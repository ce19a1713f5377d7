package io.evenkeel.internal.membership;

import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the other nodes how things stand, on behalf of a node that has entered a cluster. */
final class PeerProbe {
    // Thirty nodes without a leader must not all keep greeting one another.
    static final int FEW = 3;
    static final int ALL = Integer.MAX_VALUE;

    private final Supplier<NodeRecord> record;
    private final List<Peer> listed;
    private final RaftMember raft;
    private final AddressBook book;
    private final Greeter greeter;

    PeerProbe(Supplier<NodeRecord> record, List<Peer> listed, RaftMember raft, AddressBook book, Greeter greeter) {
        this.record = record;
        this.listed = listed;
        this.raft = raft;
        this.book = book;
        this.greeter = greeter;
    }

    /** Asks so many, at random, at the listed addresses and the known ones, since either may be out of date. */
    List<HelloReply> ask(int count) throws InterruptedException {
        List<Peer> others = Stream.concat(raft.members().stream().map(book::locate), listed.stream())
                .filter(peer -> !peer.getId().equals(record.get().peer().getId()))
                .map(peer -> peer.toBuilder().clearIncarnation().build())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(others);
        List<HelloReply> answers = greet(others.subList(0, Math.min(count, others.size())));
        answers.stream().filter(this::isOurs).forEach(answer -> book.heardFrom(answer.getPeer()));
        return answers;
    }

    /** Only a Raft leader lists the members, so it is asked too if it was not among those. */
    List<HelloReply> askForMembers(int count) throws InterruptedException {
        List<HelloReply> answers = ask(count);
        if (answers.stream().allMatch(answer -> answer.getMembersCount() == 0)) {
            answers.addAll(greet(raftLeaderIn(answers).stream().toList()));
        }
        return answers;
    }

    Optional<Peer> raftLeaderIn(List<HelloReply> answers) {
        return answers.stream()
                .filter(answer -> isOurs(answer) && answer.hasRaftLeader())
                .max(Comparator.comparingLong(HelloReply::getTerm))
                .map(HelloReply::getRaftLeader);
    }

    boolean isOurs(HelloReply answer) {
        return answer.getCluster().equals(record.get().cluster());
    }

    private List<HelloReply> greet(List<Peer> peers) throws InterruptedException {
        return new ArrayList<>(greeter.greet(peers).answers().values());
    }
}
