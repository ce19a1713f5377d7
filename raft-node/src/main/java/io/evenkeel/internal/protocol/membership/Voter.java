package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;

/**
 * A member as the Raft leader sees it.
 *
 * @param live whether it answers and keeps up
 * @param silentNanos for how long it has not, once that is longer than any harmless pause; else 0
 * @param holdsSession it may still be leading, out of the Raft leader's reach
 * @param removed by an operator
 */
record Voter(Peer peer, boolean live, long silentNanos, Wish wish, boolean holdsSession, boolean removed) {
    String id() {
        return peer.getId();
    }

    boolean isSilent() {
        return silentNanos > 0;
    }

    boolean isLeaving() {
        return wish == Wish.LEAVE;
    }

    /** Whether the cluster can go on counting on it. */
    boolean isUp() {
        return live && wish != Wish.LEAVE && wish != Wish.STOP;
    }
}
