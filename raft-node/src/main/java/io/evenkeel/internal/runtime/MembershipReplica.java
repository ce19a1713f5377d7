package io.evenkeel.internal.runtime;

import io.evenkeel.internal.membership.Admission;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.state.ClusterView;
import java.util.concurrent.CompletableFuture;

/** Shows membership the little that it needs of the replicated state. */
record MembershipReplica(LocalView view, RaftLeaderRoute route) implements Admission.Replica {
    @Override
    public boolean isInTouch() {
        return view.state().isInTouch(System.nanoTime());
    }

    @Override
    public long highestToken() {
        return view.cluster().tokens().getLast();
    }

    @Override
    public int version() {
        ClusterView cluster = view.cluster();
        return cluster.members().isEmpty() ? 0 : cluster.version();
    }

    @Override
    public CompletableFuture<Outcomes> propose(Command.Builder command) {
        return route.propose(command.build());
    }
}
