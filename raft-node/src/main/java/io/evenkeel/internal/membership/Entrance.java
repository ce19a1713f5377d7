package io.evenkeel.internal.membership;

import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.io.IOException;
import java.util.List;

/** Starts Raft in this node's cluster, and keeps the data directory's record of how far in the node is. */
final class Entrance {
    private final DataDirectory directory;
    private final RaftMember raft;
    private final Links links;
    private final Greeter greeter;
    private volatile NodeRecord record;

    Entrance(DataDirectory directory, NodeRecord record, RaftMember raft, Links links, Greeter greeter) {
        this.directory = directory;
        this.record = record;
        this.raft = raft;
        this.links = links;
        this.greeter = greeter;
    }

    NodeRecord record() {
        return record;
    }

    void resume(Peer lastRan) throws InterruptedException {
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

    void enter(Founding.Enter found) {
        startRaft(record.in(found.cluster(), found.founders(), found.predecessors()));
    }

    void noteAdmitted() {
        record = record.asAdmitted();
        directory.write(record);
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
}
