package io.evenkeel.internal.membership;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.JoinRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Asks the Raft leader to add this node, until it does or plainly never will. */
final class Joining {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final PeerProbe probe;
    private final RemovalDetector removal;
    private final Links links;
    private final Duration lease;

    Joining(PeerProbe probe, RemovalDetector removal, Links links, Duration lease) {
        this.probe = probe;
        this.removal = removal;
        this.links = links;
        this.lease = lease;
    }

    /** Returns once this node is a member. */
    void run(Consumer<String> waiting) throws InterruptedException {
        waiting.accept("joining the cluster");
        long beganNanos = System.nanoTime();
        long clearNanos = beganNanos;
        while (true) {
            Status outcome = askToJoin();
            if (outcome.isOk()) {
                return;
            }
            // A member that has only just gone still looks alive for a moment.
            if (outcome.getCode() != Status.Code.ALREADY_EXISTS) {
                clearNanos = System.nanoTime();
            }
            if (outcome.getCode() == Status.Code.OUT_OF_RANGE || System.nanoTime() - clearNanos > lease.toNanos()) {
                throw new EvenkeelException("cannot join: " + Limits.clip(String.valueOf(outcome.getDescription())));
            }
            if (System.nanoTime() - beganNanos > lease.toNanos()) {
                waiting.accept(Founding.NO_MAJORITY);
            }
            Thread.sleep(lease.toMillis() / 8);
        }
    }

    private Status askToJoin() throws InterruptedException {
        List<HelloReply> answers = probe.ask(PeerProbe.FEW);
        answers.forEach(removal::requireNotRecovered);
        Optional<Peer> leader = probe.raftLeaderIn(answers);
        if (leader.isEmpty()) {
            return Status.UNAVAILABLE;
        }
        try {
            Replies.<Done>of(answer ->
                            links.calling(leader.get(), PATIENCE).join(JoinRequest.getDefaultInstance(), answer))
                    .get();
            return Status.OK;
        } catch (ExecutionException e) {
            return Replies.statusOf(e);
        }
    }
}
