package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.PeerReply;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to the log: who the Raft leader is, and whether proposals get through. */
public final class Route {
    private record Hint(long term, String leader, long nanos) {}

    private @Nullable Hint hint;
    private @Nullable String leader;
    private long term;
    private long changes;
    private long sinceNanos;
    private boolean failing;
    private @Nullable Long committedNanos;

    /** A node whose disk has stalled cannot follow an election, but its peers say who has won. */
    public void hear(PeerReply reply, long now) {
        if (!reply.getRaftLeader().isEmpty() && (hint == null || reply.getRaftTerm() >= hint.term())) {
            hint = new Hint(reply.getRaftTerm(), reply.getRaftLeader(), now);
        }
    }

    public void observe(RaftView raft, Self self, long now) {
        String best = self.id().equals(raft.leader()) && !raft.leading() ? null : raft.leader();
        long bestTerm = raft.term();
        boolean hintIsBetter = hint != null && (hint.term() > bestTerm || (hint.term() == bestTerm && best == null));
        if (hint != null
                && hintIsBetter
                && !hint.leader().equals(self.id())
                && now - hint.nanos() < self.timing().roundNanos()) {
            best = hint.leader();
            bestTerm = hint.term();
        }
        if (!Objects.equals(best, leader) || (best != null && bestTerm != term)) {
            leader = best;
            term = bestTerm;
            changes++;
            sinceNanos = now;
            failing = false;
        }
    }

    /** The callback for a proposal that is being sent now. */
    public Consumer<Boolean> sending(long now) {
        long route = changes;
        return committed -> {
            if (route == changes) {
                failing = !committed;
            }
            if (committed) {
                committedNanos = now;
            }
        };
    }

    public Optional<String> leader() {
        return Optional.ofNullable(leader);
    }

    public boolean leadsTo(String id) {
        return id.equals(leader);
    }

    public boolean isOpen() {
        return leader != null;
    }

    boolean isFailing() {
        return failing;
    }

    /** Whether a proposal that was sent at that time or later is known to be committed. */
    public boolean hasCommittedSince(long nanos) {
        return committedNanos != null && committedNanos - nanos >= 0;
    }

    /** Counts the Raft leaders so far. Whatever was sent to one may be lost with it. */
    public long changes() {
        return changes;
    }

    public long sinceNanos() {
        return sinceNanos;
    }
}
