package io.evenkeel.internal.ratis.replication;

import java.util.Optional;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;

/**
 * The entry that an append may name as the one before its own. When Ratis installs a snapshot, it can keep entries
 * below it that were never committed. A leader that served those would pass them on as if they had been.
 */
final class PreviousEntry {
    private PreviousEntry() {}

    /**
     * Empty if the log cannot be trusted there, so that the follower needs the snapshot.
     *
     * @param logged what the log holds at that index
     */
    static Optional<TermIndex> at(long index, @Nullable TermIndex logged, @Nullable TermIndex snapshot, long ownTerm) {
        if (snapshot == null || index > snapshot.getIndex()) {
            return Optional.ofNullable(logged);
        }
        if (index == snapshot.getIndex()) {
            return Optional.of(snapshot);
        }
        return Optional.ofNullable(logged).filter(entry -> entry.getTerm() == ownTerm);
    }
}
