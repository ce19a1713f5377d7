package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One pass over the rules: what they see, the commands that they gather, and when they next need to look. */
public final class Step {
    public final Self self;
    public final Timing timing;
    public final long now;
    public final ClusterView view;
    public final RaftView raft;
    public final Route route;
    public final ReplicaLag lag;
    public final Actions actions;

    private final List<Command> commands = new ArrayList<>();
    private boolean urgent;
    private long wakeNanos;

    public Step(Self self, long now, ClusterView view, RaftView raft, Route route, ReplicaLag lag, Actions actions) {
        this.self = self;
        this.timing = self.timing();
        this.now = now;
        this.view = view;
        this.raft = raft;
        this.route = route;
        this.lag = lag;
        this.actions = actions;
        this.wakeNanos = now + timing.extendNanos();
    }

    public boolean isPast(long nanos) {
        return now - nanos >= 0;
    }

    /** Asks for a step at that time, unless it is past. */
    public void wakeAt(long nanos) {
        if (!isPast(nanos) && nanos - wakeNanos < 0) {
            wakeNanos = nanos;
        }
    }

    public long wakeNanos() {
        return wakeNanos;
    }

    public static long later(long nanos, long otherNanos) {
        return nanos - otherNanos > 0 ? nanos : otherNanos;
    }

    public void propose(Command.Builder command) {
        urgent = true;
        proposeSoon(command);
    }

    /** For a command that may wait a moment, to share an entry with others. */
    public void proposeSoon(Command.Builder command) {
        commands.add(command.build());
    }

    public List<Command> commands() {
        return commands;
    }

    public boolean isUrgent() {
        return urgent;
    }

    /** Only a Raft leader knows; any other node assumes the best. */
    public boolean seemsLive(String id) {
        return !raft.leading() || id.equals(self.id()) || raft.live().contains(id);
    }

    public boolean lacksMajority() {
        // The state's list is brought up to date by a commit, which is just what may be lacking.
        int members = raft.members().isEmpty()
                ? view.members().size()
                : raft.members().size();
        return raft.leading() && 2 * (raft.live().size() + 1) <= members;
    }

    /** The member with that id and incarnation. */
    public Optional<ClusterView.Member> member(Peer peer) {
        return view.member(peer.getId())
                .filter(member -> member.peer().getIncarnation().equals(peer.getIncarnation()));
    }

    public boolean isReluctant(String id) {
        return view.member(id).filter(ClusterView.Member::isReluctant).isPresent();
    }

    /** This process's session. If its node has been removed, that is the one that it had. */
    public Optional<SessionState> ownSession() {
        for (SessionState session : view.sessions()) {
            if (session.getProcess() == self.process() && session.getNode().equals(self.id())) {
                return Optional.of(session);
            }
        }
        return Optional.empty();
    }
}
