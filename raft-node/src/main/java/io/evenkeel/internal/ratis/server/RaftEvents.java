package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.protocol.Replica;

/** What a node hears from Raft. Calls come on Ratis's threads, and must return at once. */
public interface RaftEvents {
    /** The replica has moved on. It is news if that came from a running Raft leader, not from disk or a backlog. */
    void applied(Replica replica, boolean isNews);

    /** Who leads Raft, or who answers it, may have changed. */
    void changed();

    void failed(String why, Throwable cause);
}
