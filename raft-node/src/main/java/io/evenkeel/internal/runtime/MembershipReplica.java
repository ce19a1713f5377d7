package io.evenkeel.internal.runtime;

import io.evenkeel.internal.membership.MembershipLoop;
import io.evenkeel.internal.protocol.membership.Observation;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.FormerMember;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Shows membership the little that it needs of the replicated state. */
record MembershipReplica(LocalView view, Mailbox mailbox, RaftLeaderRoute route) implements MembershipLoop.Replica {
    @Override
    public boolean isInTouch() {
        return view.state().isInTouch(System.nanoTime());
    }

    @Override
    public Observation.Replicated state() {
        ClusterView cluster = mailbox.view();
        return new Observation.Replicated(
                cluster.tokens().getLast(),
                cluster.members().isEmpty() ? 0 : cluster.version(),
                cluster.formerMembers().stream()
                        .filter(FormerMember::getRemoved)
                        .map(FormerMember::getPeer)
                        .toList(),
                cluster.sessions().stream()
                        .filter(session -> session.getSerial() > 0)
                        .map(SessionState::getNode)
                        .collect(Collectors.toSet()));
    }

    @Override
    public CompletableFuture<Outcomes> propose(Command.Builder command) {
        return route.propose(command.build());
    }

    @Override
    public void changed() {
        mailbox.changed();
    }

    @Override
    public void forget() {
        mailbox.forgetReplica();
    }
}
