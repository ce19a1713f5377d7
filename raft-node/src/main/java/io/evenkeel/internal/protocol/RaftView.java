package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Peer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Raft looks like from this node. It steers; safety never rests on it.
 *
 * @param leader the Raft leader's id, if one is known
 * @param leading whether this node is the Raft leader and has applied all earlier entries
 * @param live when leading, the other members that answer and keep up
 * @param members when leading, Raft's configuration; empty while that is changing
 * @param ownDiskLags when leading, whether a majority has written an entry that this node has not
 */
public record RaftView(
        long term,
        @Nullable String leader,
        boolean leading,
        Set<String> live,
        List<Peer> members,
        boolean ownDiskLags) {

    public static RaftView following(long term, @Nullable String leader) {
        return new RaftView(term, leader, false, Set.of(), List.of(), false);
    }
}
