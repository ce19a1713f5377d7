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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The hellos that a node sends: one at a time to each address, with what came of the last. */
final class Calls {
    private static final int MAX_ADDRESSES = 8 * Limits.MAX_MEMBERS;
    private static final int MAX_NAMED = 5;

    private static final class Call {
        private final Peer address;
        private @Nullable Long askedNanos;
        private boolean wanted;
        private boolean underWay;
        private @Nullable HelloReply answer;
        private @Nullable String failure;

        Call(Peer address) {
            this.address = address;
        }
    }

    private final Map<List<String>, Call> calls = new LinkedHashMap<>();
    private final Peer self;

    Calls(Peer self) {
        this.self = self;
    }

    /** Calls at once, or as soon as the call under way has ended. */
    void now(Peer peer) {
        if (!isSelf(peer)) {
            to(peer).wanted = true;
        }
    }

    void every(long periodNanos, Peer peer, long now) {
        Call call = to(peer);
        if (!call.underWay && (call.askedNanos == null || now - call.askedNanos >= periodNanos)) {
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
        calls.values().forEach(call -> {
            if (call.wanted && !call.underWay) {
                call.wanted = false;
                call.underWay = true;
                call.askedNanos = now;
                due.add(call.address);
            }
        });
        if (calls.size() > MAX_ADDRESSES) {
            calls.values().removeIf(call -> !call.underWay);
        }
        return due;
    }

    void ended(Peer peer, @Nullable HelloReply answer, @Nullable String failure) {
        Call call = to(peer);
        call.underWay = false;
        call.answer = answer;
        call.failure = failure;
    }

    /** Takes a node's own hello for a newer answer. Only an answer shows that its address reaches it. */
    void refresh(Peer peer, HelloReply hello) {
        Call call = to(peer);
        HelloReply known = call.answer;
        if (known == null || !known.getPeer().equals(hello.getPeer())) {
            call.answer = null;
            now(peer);
        } else if (Hellos.isEmpty(known) && hello.getFoundersCount() >= known.getFoundersCount()) {
            call.answer = hello;
        } else {
            now(peer);
        }
    }

    Optional<HelloReply> answerFrom(Peer peer) {
        return Optional.ofNullable(to(peer).answer);
    }

    /** Whether the last call failed, or found anything but a node of that cluster. */
    boolean foundOtherThan(String cluster, Peer peer) {
        Call call = to(peer);
        return call.failure != null
                || (call.answer != null && !call.answer.getCluster().equals(cluster));
    }

    long sinceAsked(Peer peer, long now) {
        Long askedNanos = to(peer).askedNanos;
        return askedNanos == null ? Long.MAX_VALUE : now - askedNanos;
    }

    boolean areOver() {
        return calls.values().stream().noneMatch(call -> call.wanted || call.underWay);
    }

    /** A clause for each of the first few whose last call failed. */
    String failuresAmong(Collection<Peer> peers) {
        return peers.stream()
                .map(Calls::addressOf)
                .distinct()
                .filter(peer -> to(peer).failure != null)
                .limit(MAX_NAMED)
                .map(peer -> "; " + Hellos.where(peer) + ": " + to(peer).failure)
                .collect(Collectors.joining());
    }

    private boolean isSelf(Peer peer) {
        return peer.getId().equals(self.getId()) && peer.getAddress().equals(self.getAddress());
    }

    private Call to(Peer peer) {
        return calls.computeIfAbsent(List.of(peer.getId(), peer.getAddress()), key -> new Call(addressOf(peer)));
    }

    /** Whoever is there answers, so the incarnation plays no part. */
    static Peer addressOf(Peer peer) {
        return peer.toBuilder().clearIncarnation().build();
    }
}
