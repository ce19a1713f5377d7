package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The hellos that a node sends: one at a time to each address, with what came of the last. */
final class HelloCalls {
    private static final int MAX_ADDRESSES = 8 * Limits.MAX_MEMBERS;

    private static final class Call {
        private final Peer address;
        private @Nullable Long askedNanos;
        private boolean wanted;
        private boolean underWay;

        /** When the call that gave the answer or the failure was begun. */
        private @Nullable Long outcomeAskedNanos;

        private @Nullable HelloReply answer;
        private @Nullable String failure;

        Call(Peer address) {
            this.address = address;
        }
    }

    /** The least recently used first, so that those of nodes long gone make room. */
    private final Map<List<String>, Call> calls = new LinkedHashMap<>(16, 0.75f, true);

    private final Peer self;

    HelloCalls(Peer self) {
        this.self = self;
    }

    /** Calls at once, or as soon as the call under way has ended. */
    void now(Peer peer) {
        if (!isSelf(peer)) {
            to(peer).wanted = true;
        }
    }

    void every(long periodNanos, Peer peer, long now) {
        if (!to(peer).underWay && sinceAsked(peer, now) >= periodNanos) {
            now(peer);
        }
    }

    /** Calls the one that has gone longest unasked. */
    void nextOf(List<Peer> peers, long now) {
        peers.stream()
                .filter(peer -> !isSelf(peer) && !to(peer).underWay)
                .max(Comparator.comparingLong(peer -> sinceAsked(peer, now)))
                .ifPresent(this::now);
    }

    /** The calls to make now. */
    List<Peer> begin(long now) {
        List<Peer> due = new ArrayList<>();
        for (Call call : calls.values()) {
            if (call.wanted && !call.underWay) {
                call.wanted = false;
                call.underWay = true;
                call.askedNanos = now;
                due.add(call.address);
            }
        }
        calls.values().removeIf(call -> calls.size() > MAX_ADDRESSES && !call.underWay);
        return due;
    }

    void ended(Peer peer, @Nullable HelloReply answer, @Nullable String failure) {
        Call call = to(peer);
        call.underWay = false;
        call.outcomeAskedNanos = call.askedNanos;
        call.answer = answer;
        call.failure = failure;
    }

    Optional<HelloReply> answerFrom(Peer peer) {
        return Optional.ofNullable(to(peer).answer);
    }

    List<HelloReply> answersFrom(Collection<Peer> peers) {
        return peers.stream().flatMap(peer -> answerFrom(peer).stream()).toList();
    }

    Optional<String> failureAt(Peer peer) {
        return Optional.ofNullable(to(peer).failure);
    }

    /** Whether the last answer or failure is that of a call which was begun at that time or later. */
    boolean hasNewsSince(long nanos, Peer peer) {
        Long askedNanos = to(peer).outcomeAskedNanos;
        return askedNanos != null && askedNanos - nanos >= 0;
    }

    /** Whether the last call failed, or found anything but a node of that cluster. */
    boolean foundOtherThan(String cluster, Peer peer) {
        Call call = to(peer);
        return call.failure != null
                || (call.answer != null && !call.answer.getCluster().equals(cluster));
    }

    boolean areOver() {
        return calls.values().stream().noneMatch(call -> call.wanted || call.underWay);
    }

    boolean isSelf(Peer peer) {
        return peer.getAddress().equals(self.getAddress())
                && (peer.getId().isEmpty() || peer.getId().equals(self.getId()));
    }

    private long sinceAsked(Peer peer, long now) {
        Long askedNanos = to(peer).askedNanos;
        return askedNanos == null ? Long.MAX_VALUE : now - askedNanos;
    }

    /** Whoever is there answers, so the incarnation plays no part. */
    private Call to(Peer peer) {
        return calls.computeIfAbsent(
                List.of(peer.getId(), peer.getAddress()),
                key -> new Call(peer.toBuilder().clearIncarnation().build()));
    }
}
