package io.evenkeel.internal.runtime;

import io.evenkeel.internal.api.ClusterChanges;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.RemovalCheck;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes an operator's request to the Raft leader, whether that is this node or another. Ratis itself forwards nothing. */
final class RaftLeaderRoute implements ClusterChanges.Log {
    private final Peer self;
    private final RaftMember raft;
    private final Function<String, Done> checkRemoval;
    private final Mailbox mailbox;
    private final Links links;
    private final Duration patience;

    RaftLeaderRoute(
            Peer self,
            RaftMember raft,
            Function<String, Done> checkRemoval,
            Mailbox mailbox,
            Links links,
            Duration patience) {
        this.self = self;
        this.raft = raft;
        this.checkRemoval = checkRemoval;
        this.mailbox = mailbox;
        this.links = links;
        this.patience = patience;
    }

    @Override
    public CompletableFuture<Outcomes> propose(Command command) {
        Proposal proposal = Proposal.newBuilder().addCommands(command).build();
        return ask(() -> mailbox.submit(proposal), (stub, answer) -> stub.propose(proposal, answer));
    }

    @Override
    public CompletableFuture<Done> checkRemoval(String id) {
        RemovalCheck request = RemovalCheck.newBuilder().setId(id).build();
        return ask(
                () -> Replies.from(Runnable::run, () -> checkRemoval.apply(id)),
                (stub, answer) -> stub.checkRemoval(request, answer));
    }

    private <T> CompletableFuture<T> ask(
            Supplier<CompletableFuture<T>> here, BiConsumer<PeerServiceGrpc.PeerServiceStub, StreamObserver<T>> there) {
        Peer leader = raft.leader().orElse(null);
        if (leader == null) {
            return CompletableFuture.failedFuture(
                    Replies.refusal(Status.UNAVAILABLE, self.getId() + " cannot reach a majority of the members"));
        }
        return Peers.same(leader, self)
                ? here.get()
                : Replies.of(answer -> there.accept(links.calling(leader, patience), answer));
    }
}
