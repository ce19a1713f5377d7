package io.evenkeel.internal.protocol.core;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Disagreement;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether this node's replica is damaged. Every reply carries a digest, so while all agree it costs no
 * message. A node that hears another digest for the same entry asks everyone, and believes only a majority.
 */
final class DigestCheck {
    /** The digests that differ from this node's at {@link #index}, by member. */
    private final Map<String, String> differing = new TreeMap<>();

    private long index;
    private @Nullable Long askedNanos;
    private boolean damaged;
    private @Nullable Long disputedNanos;
    /** Those whose last comparable digest differed, at whatever entry. */
    private final Set<String> disputants = new TreeSet<>();

    void hear(Step step, Peer from, long appliedIndex, String digest) {
        forgetIfStale(step);
        String own = step.view.status().getDigest();
        if (appliedIndex != index || own.isEmpty() || step.member(from).isEmpty()) {
            return;
        }
        if (digest.isEmpty() || digest.equals(own)) {
            differing.remove(from.getId());
            disputants.remove(from.getId());
        } else {
            differing.put(from.getId(), digest);
            disputants.add(from.getId());
            disputedNanos = Objects.requireNonNullElse(disputedNanos, step.now);
        }
    }

    /** A difference that no majority has settled for a lease, which an operator must hear of. */
    Optional<String> dispute(long now, Timing timing) {
        return disputedNanos == null || now - disputedNanos < timing.leaseNanos()
                ? Optional.empty()
                : Optional.of(
                        "Its state differs from that of " + String.join(", ", disputants)
                                + ". A node that differs from a majority stops; if none does, start the members that are down.");
    }

    void step(Step step) {
        forgetIfStale(step);
        disputants.removeIf(id -> step.view.member(id).isEmpty());
        if (disputants.isEmpty()) {
            disputedNanos = null;
        }
        if (differing.isEmpty() || damaged) {
            return;
        }
        Optional<List<String>> majority = majorityAgainst(step);
        if (majority.isPresent()) {
            damaged = true;
            step.actions.damaged("its state at entry " + index + " differs from that of a majority ("
                    + String.join(", ", majority.get()) + ")");
        } else if (askedNanos == null || step.isPast(askedNanos + step.timing.leaseNanos())) {
            askedNanos = step.now;
            askEveryone(step);
        }
    }

    private Optional<List<String>> majorityAgainst(Step step) {
        int members = Math.max(step.view.members().size(), step.raft.members().size());
        Map<String, List<String>> byDigest = differing.keySet().stream().collect(Collectors.groupingBy(differing::get));
        return byDigest.values().stream()
                .filter(ids -> 2 * ids.size() > members)
                .findFirst();
    }

    private void askEveryone(Step step) {
        PeerRequest request = PeerRequest.newBuilder()
                .setDisagreement(Disagreement.newBuilder()
                        .setAppliedIndex(index)
                        .setDigest(step.view.status().getDigest()))
                .build();
        step.view.members().stream()
                .filter(member -> !member.id().equals(step.self.id()))
                .forEach(member -> step.actions.send(member.peer(), request));
    }

    private void forgetIfStale(Step step) {
        if (index != step.view.index()) {
            index = step.view.index();
            differing.clear();
        }
    }
}
