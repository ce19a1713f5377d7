package io.evenkeel.internal.membership;

import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.state.log.Limits;
import io.grpc.Status;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** Says hello to other nodes. */
final class Greeter {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration PATIENCE_PER_PEER = Duration.ofMillis(300);

    private final Links links;

    Greeter(Links links) {
        this.links = links;
    }

    /** The answers of those that give one. They learn nothing of this node's cluster. */
    List<HelloReply> greet(Collection<Peer> peers) throws InterruptedException {
        List<CompletableFuture<HelloReply>> calls = peers.stream()
                .map(peer -> greet(peer, HelloRequest.getDefaultInstance(), peers.size()))
                .toList();
        List<HelloReply> answers = new ArrayList<>();
        for (CompletableFuture<HelloReply> call : calls) {
            try {
                answers.add(call.get());
            } catch (ExecutionException e) {
                // A node that does not answer is left out.
            }
        }
        return answers;
    }

    /** @param crowd how many nodes may be greeting each other at once */
    CompletableFuture<HelloReply> greet(Peer peer, HelloRequest request, int crowd) {
        long patienceNanos =
                PATIENCE.plus(PATIENCE_PER_PEER.multipliedBy(crowd)).toNanos();
        try {
            return Replies.of(answer -> PeerServiceGrpc.newStub(links.at(peer))
                    .withDeadlineAfter(patienceNanos, TimeUnit.NANOSECONDS)
                    .hello(request, answer));
        } catch (IllegalArgumentException e) {
            // The address is another node's word.
            return CompletableFuture.failedFuture(Replies.refusal(Status.INVALID_ARGUMENT, "that is no address"));
        }
    }

    /** Why a hello failed, in an operator's words. */
    static String causeOf(Throwable failure) {
        return Limits.clip(refusalIn(Replies.statusOf(failure)).orElse("no answer"));
    }

    private static Optional<String> refusalIn(Status status) {
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof NotSslRecordException) {
                return Optional.of("it does not speak TLS; set tls.dir on every node or on none");
            }
            if (cause instanceof javax.net.ssl.SSLException) {
                return Optional.of("TLS failed: " + cause.getMessage());
            }
            if (cause instanceof ConnectException && !(cause instanceof ConnectTimeoutException)) {
                return Optional.of("nothing listens on its Raft port");
            }
            if (cause instanceof java.net.UnknownHostException) {
                return Optional.of("its name does not resolve");
            }
        }
        return switch (status.getCode()) {
            case UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED -> Optional.empty();
            case UNIMPLEMENTED -> Optional.of("something else listens on its Raft port");
            default -> Optional.ofNullable(status.getDescription());
        };
    }
}
