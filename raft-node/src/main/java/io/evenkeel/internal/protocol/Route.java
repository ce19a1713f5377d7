package io.evenkeel.internal.protocol;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way to the log: who the Raft leader is, since when, and whether the last proposal got through. */
final class Route {
    private @Nullable String leader;
    private long changes;
    private long sinceNanos;
    private boolean failing;

    void observe(RaftView raft, String self, long now) {
        String usable = self.equals(raft.leader()) && !raft.leading() ? null : raft.leader();
        if (!Objects.equals(usable, leader)) {
            leader = usable;
            changes++;
            sinceNanos = now;
            failing = false;
        }
    }

    void proposalEnded(boolean committed) {
        failing = !committed;
    }

    boolean isOpen() {
        return leader != null;
    }

    boolean leadsTo(String id) {
        return id.equals(leader);
    }

    boolean isFailing() {
        return failing;
    }

    long changes() {
        return changes;
    }

    long sinceNanos() {
        return sinceNanos;
    }
}
