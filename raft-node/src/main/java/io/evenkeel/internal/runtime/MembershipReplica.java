package io.evenkeel.internal.runtime;

import io.evenkeel.internal.membership.Admission;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Outcomes;
import java.util.concurrent.CompletableFuture;

/** Shows membership the little that it needs of the replicated state. */
record MembershipReplica(LocalView view, RaftLeaderRoute route) implements Admission.Replica {
    @Override
    public boolean isInTouch() {
        return view.state().isInTouch(System.nanoTime());
    }

    @Override
    public long highestToken() {
        GrantState grant = view.cluster().grant();
        return Math.max(grant.getToken(), grant.getTokenFloor());
    }

    @Override
    public CompletableFuture<Outcomes> propose(Entry entry) {
        return route.propose(entry);
    }
}
