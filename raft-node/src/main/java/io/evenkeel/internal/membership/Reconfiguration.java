package io.evenkeel.internal.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RemoveRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds and removes members, on the Raft leader. */
public final class Reconfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(Reconfiguration.class);

    private final Peer self;
    private final RaftMember raft;
    private final Log log;
    private final Greeter greeter;
    private volatile String lastUnreachable = "";

    public Reconfiguration(Peer self, RaftMember raft, Links links, Log log) {
        this.log = log;
        this.self = self;
        this.raft = raft;
        this.greeter = new Greeter(links);
    }

    /** Calls the joiner first, since Ratis would only time out on one that it cannot reach. */
    public CompletableFuture<Done> add(Peer joiner) {
        return greeter.greet(joiner, HelloRequest.getDefaultInstance(), 1)
                .handle((answer, failure) -> {
                    if (failure != null) {
                        throw unreachable(joiner, Greeter.causeOf(failure));
                    }
                    if (!Peers.same(answer.getPeer(), joiner)) {
                        throw unreachable(joiner, "another node answers there");
                    }
                    return joiner;
                })
                .thenCompose(reached -> admit(reached, raft.view()));
    }

    private CompletableFuture<Done> admit(Peer joiner, RaftView view) {
        return raft.requests()
                .reconfigure(view.members(), MemberChanges.adding(joiner, view, raft::isGone))
                .handle((changed, failure) -> {
                    if (failure != null) {
                        log.debug(LOG, "{}: could not add {}", self.getId(), joiner.getId(), failure);
                        throw Replies.refusal(
                                Status.UNAVAILABLE,
                                "another change of members is under way, or this one was cut short");
                    }
                    return Done.getDefaultInstance();
                });
    }

    /** Why that node could not be added just now. A cluster that is full says so when asked to add it. */
    Optional<String> objectionTo(Peer joiner) {
        try {
            MemberChanges.adding(joiner, raft.view(), raft::isGone);
            return Optional.empty();
        } catch (StatusRuntimeException refusal) {
            return Optional.of(refusal.getStatus())
                    .filter(status -> status.getCode() != Status.Code.OUT_OF_RANGE)
                    .map(Status::getDescription);
        }
    }

    private StatusRuntimeException unreachable(Peer joiner, String cause) {
        String problem =
                "%s cannot reach %s at %s (%s)".formatted(self.getId(), joiner.getId(), joiner.getAddress(), cause);
        if (!problem.equals(lastUnreachable)) {
            lastUnreachable = problem;
            log.warn(LOG, "{}, so it cannot join", problem);
        }
        return Replies.refusal(Status.UNAVAILABLE, problem);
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
