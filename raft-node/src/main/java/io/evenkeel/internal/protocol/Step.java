package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.ClusterView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over the rules: what they see, the commands that they gather, and when they next need to look. */
final class Step {
    final Self self;
    final Timing timing;
    final long now;
    final Replica replica;
    final ClusterView view;
    final GrantState grant;
    final RaftView raft;
    final Route route;
    final Actions actions;
    final long expectedPauseNanos;

    private final Entry.Builder entry = Entry.newBuilder();
    private long wakeNanos;

    Step(Self self, long now, Replica replica, RaftView raft, Route route, Actions actions, long expectedPauseNanos) {
        this.self = self;
        this.timing = self.timing();
        this.now = now;
        this.replica = replica;
        this.view = replica.view();
        this.grant = view.grant();
        this.raft = raft;
        this.route = route;
        this.actions = actions;
        this.expectedPauseNanos = expectedPauseNanos;
        this.wakeNanos = now + timing.renewNanos();
    }

    /** Whether that time has come. If it has not, there will be a step when it does. */
    boolean reached(long nanos) {
        if (now - nanos >= 0) {
            return true;
        }
        if (nanos - wakeNanos < 0) {
            wakeNanos = nanos;
        }
        return false;
    }

    static long later(long nanos, long otherNanos) {
        return nanos - otherNanos > 0 ? nanos : otherNanos;
    }

    void propose(Command.Builder command) {
        entry.addCommands(command);
    }

    boolean isProposing() {
        return entry.getCommandsCount() > 0;
    }

    Entry entry() {
        return entry.build();
    }

    long wakeNanos() {
        return wakeNanos;
    }

    /** Only a Raft leader knows; any other node assumes the best. */
    boolean seemsLive(String id) {
        return !raft.leading() || id.equals(self.id()) || raft.live().contains(id);
    }

    boolean lacksMajority() {
        // The state's list is brought up to date by a commit, which is just what may be lacking.
        int members = raft.members().isEmpty()
                ? view.members().size()
                : raft.members().size();
        return raft.leading() && 2 * (raft.live().size() + 1) <= members;
    }

    /** The member with that id and incarnation. Every step asks, so it allocates nothing. */
    ClusterView.@Nullable Member member(Peer peer) {
        for (ClusterView.Member member : view.members()) {
            if (member.peer().getId().equals(peer.getId())) {
                return member.peer().getIncarnation().equals(peer.getIncarnation()) ? member : null;
            }
        }
        return null;
    }

    boolean isReluctant(String id) {
        return view.member(id)
                .map(ClusterView.Member::profile)
                .filter(profile -> !profile.getReluctant().isEmpty())
                .isPresent();
    }

    Optional<String> bestOther() {
        return view.ranking().stream()
                .filter(id -> !id.equals(self.id()) && seemsLive(id))
                .findFirst();
    }
}
