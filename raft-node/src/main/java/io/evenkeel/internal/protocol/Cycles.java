package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.Limits;
import io.evenkeel.state.policy.PolicySettings;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The Raft leader's bookkeeping: one entry of samples for each cycle, and the member list. */
final class Cycles {
    private final SortedMap<String, Sample> samples = new TreeMap<>();
    private final RetryTimer membership = new RetryTimer();
    private long route = -1;
    private long dueNanos;

    void reported(Sample sample) {
        if (samples.size() < 2 * Limits.MAX_MEMBERS) {
            samples.put(sample.getNode(), sample);
        }
    }

    void step(Step step) {
        if (!step.raft.leading()) {
            if (!step.self.id().equals(step.raft.leader())) {
                samples.clear();
            }
            return;
        }
        mirrorMembers(step);
        long cycleNanos = step.view.settings().get(PolicySettings.CYCLE).toNanos();
        if (route != step.route.changes() || dueNanos - step.now > cycleNanos) {
            // Keep the last Raft leader's beat, but leave time for its samples to be sent here.
            route = step.route.changes();
            dueNanos = Step.later(step.replica.cycleNanos() + cycleNanos, step.now + cycleNanos / 4);
        }
        // A little early, so that the renewal that falls due at the same moment finds an entry to ride in.
        if (step.now - dueNanos < -cycleNanos / 50 && !step.reached(dueNanos)) {
            return;
        }
        dueNanos = Step.later(dueNanos + cycleNanos, step.now + cycleNanos / 2);
        step.reached(dueNanos);
        step.propose(Command.newBuilder()
                .setCycle(Cycle.newBuilder()
                        .setNumber(step.view.cycle() + 1)
                        .setElapsedMillis(Math.max(1, (step.now - step.replica.cycleNanos()) / 1_000_000))
                        .addAllSamples(samples.values())));
        samples.clear();
    }

    private void mirrorMembers(Step step) {
        if (isMirrored(step) || !membership.allows(step, step.timing.retryNanos())) {
            return;
        }
        // Raft keeps the address that a member joined with; the state has the one that it last declared.
        List<Peer> configured = step.raft.members().stream()
                .map(peer -> Optional.ofNullable(step.member(peer))
                        .map(ClusterView.Member::peer)
                        .orElse(peer))
                .toList();
        step.propose(Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(configured)));
    }

    /** A configuration that is still changing counts as mirrored. */
    private static boolean isMirrored(Step step) {
        List<Peer> configured = step.raft.members();
        for (Peer peer : configured) {
            if (step.member(peer) == null) {
                return false;
            }
        }
        return configured.isEmpty() || configured.size() == step.view.members().size();
    }
}
