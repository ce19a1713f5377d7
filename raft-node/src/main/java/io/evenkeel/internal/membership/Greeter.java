package io.evenkeel.internal.membership;

import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.state.Limits;
import io.grpc.Status;
import io.netty.handler.ssl.NotSslRecordException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** Says hello to other nodes, all at once. */
public final class Greeter {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration PATIENCE_PER_PEER = Duration.ofMillis(300);

    /**
     * What one round of hellos brought.
     *
     * @param answers by the id that was asked for
     * @param refusals for nodes that are there but would not talk, such as over TLS, the cause
     */
    public record Round(SortedMap<String, HelloReply> answers, SortedMap<String, String> refusals) {}

    private final Links links;

    public Greeter(Links links) {
        this.links = links;
    }

    public Round greet(Collection<Peer> peers) throws InterruptedException {
        Map<Peer, CompletableFuture<HelloReply>> calls = new LinkedHashMap<>();
        for (Peer peer : peers) {
            PeerServiceGrpc.PeerServiceStub stub = PeerServiceGrpc.newStub(links.at(peer))
                    .withDeadlineAfter(
                            PATIENCE.plus(PATIENCE_PER_PEER.multipliedBy(peers.size()))
                                    .toNanos(),
                            TimeUnit.NANOSECONDS);
            calls.put(peer, Replies.of(answer -> stub.hello(HelloRequest.getDefaultInstance(), answer)));
        }
        Round round = new Round(new TreeMap<>(), new TreeMap<>());
        for (Map.Entry<Peer, CompletableFuture<HelloReply>> call : calls.entrySet()) {
            String id = call.getKey().getId();
            try {
                round.answers().put(id, call.getValue().get());
            } catch (ExecutionException e) {
                refusalIn(Replies.statusOf(e)).ifPresent(why -> round.refusals().put(id, Limits.clip(why)));
            }
        }
        return round;
    }

    private static Optional<String> refusalIn(Status status) {
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof NotSslRecordException) {
                return Optional.of("it does not speak TLS; set tls.dir on every node or on none");
            }
            if (cause instanceof javax.net.ssl.SSLException) {
                return Optional.of("TLS failed: " + cause.getMessage());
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
