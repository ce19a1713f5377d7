package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Peer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node sees of its own Raft server and replica at one moment.
 *
 * @param raftLeader at its best known address
 * @param members the newest configuration in its log, at their best known addresses
 * @param shutOut whether its Raft server has closed itself, on finding that those members leave it out
 * @param inTouch whether it is hearing from a majority
 */
public record Observation(
        @Nullable Peer raftLeader,
        RaftView raft,
        List<Peer> members,
        boolean shutOut,
        boolean inTouch,
        Replicated state) {

    /**
     * What its replica says.
     *
     * @param token no token that it knows of is larger, nor any floor that has been set for them
     * @param version the cluster version, or 0 if the replica is empty
     * @param removed those whom an operator has removed
     * @param holders the ids of the nodes that have a session
     */
    public record Replicated(long token, int version, List<Peer> removed, Set<String> holders) {}

    long term() {
        return raft.term();
    }
}
