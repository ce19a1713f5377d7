package io.evenkeel.internal.ratis.server;

import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.state.ClusterView;
import org.jspecify.annotations.Nullable;

/** What a node hears from Raft. Calls come on Ratis's threads, and must return at once. */
public interface RaftEvents {
    /** An earlier process had applied the log up to that index. */
    default void appliedEarlier(long index) {}

    void applied(ClusterView view);

    /** The replicated status after each cycle, ahead of its entry's view. Most of a log that is replayed is left out. */
    default void cycleEnded(ClusterStatus status) {}

    /** Who leads Raft, or who answers it, may have changed. */
    void changed();

    /** Its files can no longer be used. */
    void failed(String why, @Nullable Throwable cause);
}
