package io.evenkeel.internal.node;

import io.evenkeel.internal.api.ClusterChanges;
import io.evenkeel.internal.core.RaftView;
import io.evenkeel.internal.membership.MemberChanges;
import io.evenkeel.internal.net.Replies;
import io.evenkeel.internal.peer.Links;
import io.evenkeel.internal.peer.Names;
import io.evenkeel.internal.raft.RaftMember;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.RemoveRequest;
import io.evenkeel.proto.internal.Sample;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes a request to the Raft leader, whether that is this node or another. Ratis itself forwards nothing. */
final class RaftLeaderRoute implements ClusterChanges.Log {
    private final Peer self;
    private final RaftMember raft;
    private final Links links;
    private final Duration patience;

    RaftLeaderRoute(Peer self, RaftMember raft, Links links, Duration patience) {
        this.self = self;
        this.raft = raft;
        this.links = links;
        this.patience = patience;
    }

    @Override
    public CompletableFuture<Outcomes> propose(Entry entry) {
        return ask(() -> raft.requests().append(entry), (stub, answer) -> stub.propose(entry, answer));
    }

    @Override
    public CompletableFuture<Done> remove(String id, boolean dryRun) {
        RemoveRequest request =
                RemoveRequest.newBuilder().setId(id).setDryRun(dryRun).build();
        return ask(() -> removeHere(request), (stub, answer) -> stub.remove(request, answer));
    }

    CompletableFuture<Done> report(Sample sample, Consumer<Sample> here) {
        return ask(
                () -> {
                    here.accept(sample);
                    return CompletableFuture.completedFuture(Done.getDefaultInstance());
                },
                (stub, answer) -> stub.report(sample, answer));
    }

    CompletableFuture<Done> addHere(Peer joiner) {
        return change(view -> MemberChanges.adding(joiner, view, raft::isGone));
    }

    /** A Raft leader that is itself to go passes that role on first, and leaves the change to the next. */
    CompletableFuture<Done> removeHere(RemoveRequest request) {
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

    private <T> CompletableFuture<T> ask(
            Supplier<CompletableFuture<T>> here, BiConsumer<PeerServiceGrpc.PeerServiceStub, StreamObserver<T>> there) {
        Peer leader = raft.leader().orElse(null);
        if (leader == null) {
            return CompletableFuture.failedFuture(
                    Replies.refusal(Status.UNAVAILABLE, self.getId() + " cannot reach a majority of the members"));
        }
        return Names.same(leader, self)
                ? here.get()
                : Replies.of(answer -> there.accept(links.calling(leader, patience), answer));
    }
}
