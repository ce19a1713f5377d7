package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node sees of its own Raft server and replica at one moment.
 *
 * @param raftLeader at its best known address
 * @param members the newest configuration in its log, at their best known addresses
 * @param inTouch whether it is hearing from a majority
 * @param token no token that its replica knows of is larger
 * @param version the cluster version in its replica, or 0 if that is empty
 */
public record Observation(
        long term,
        @Nullable Peer raftLeader,
        RaftView raft,
        List<Peer> members,
        boolean inTouch,
        long token,
        int version) {}
