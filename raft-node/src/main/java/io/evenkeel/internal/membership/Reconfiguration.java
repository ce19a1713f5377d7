package io.evenkeel.internal.membership;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RemoveRequest;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Adds and removes members, on the Raft leader. */
public final class Reconfiguration {
    private final Peer self;
    private final RaftMember raft;

    public Reconfiguration(Peer self, RaftMember raft) {
        this.self = self;
        this.raft = raft;
    }

    public CompletableFuture<Done> add(Peer joiner) {
        return change(view -> MemberChanges.adding(joiner, view, raft::isGone));
    }

    /** A Raft leader that is itself to go passes that role on first, and leaves the change to the next. */
    public CompletableFuture<Done> remove(RemoveRequest request) {
        String id = request.getId();
        if (request.getDryRun()) {
            return CompletableFuture.completedFuture(raft.view())
                    .thenAccept(view -> MemberChanges.removing(id, view))
                    .thenApply(allowed -> Done.getDefaultInstance());
        }
        if (!id.equals(self.getId())) {
            return change(view -> MemberChanges.removing(id, view));
        }
        return CompletableFuture.completedFuture(raft.view())
                .thenCompose(view -> raft.requests()
                        .transferTo(MemberChanges.removing(id, view).stream()
                                .filter(peer -> view.live().contains(peer.getId()))
                                .findFirst()
                                .orElseThrow()))
                .thenApply(passed -> {
                    throw Replies.refusal(Status.UNAVAILABLE, "no longer the Raft leader");
                });
    }

    private CompletableFuture<Done> change(Function<RaftView, List<Peer>> wanted) {
        return CompletableFuture.completedFuture(raft.view())
                .thenCompose(view -> raft.requests().reconfigure(view.members(), wanted.apply(view)))
                .thenApply(changed -> Done.getDefaultInstance());
    }
}
