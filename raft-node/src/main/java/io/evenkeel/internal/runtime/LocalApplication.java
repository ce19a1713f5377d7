package io.evenkeel.internal.runtime;

import io.evenkeel.internal.application.EligibilityCheck;
import io.evenkeel.internal.application.JobSpec;
import io.evenkeel.internal.application.NodeContext;
import io.evenkeel.internal.application.OfferedJobs;
import io.evenkeel.internal.application.participant.ParticipantSlot;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.state.ClusterView;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node leads for: the jobs that it offers, a participant, and the application's say in whether it may lead. */
final class LocalApplication {
    final OfferedJobs jobs;
    final ParticipantSlot participantSlot;
    private final @Nullable EligibilityCheck eligibility;

    /** Offers the builder's jobs and those of the settings, from the core's first step on. */
    LocalApplication(NodeBuilder spec, NodeContext node, Timing timing, Closers closers) {
        jobs = closers.add(new OfferedJobs(node, Duration.ofNanos(timing.closeNanos())));
        participantSlot = closers.add(new ParticipantSlot(node));
        Duration beat = Duration.ofNanos(timing.leaseNanos() / 8);
        eligibility = spec.eligibleWhen == null
                ? null
                : closers.add(new EligibilityCheck(spec.eligibleWhen, beat, node.threads(), node::wakeCore));

        Map<String, JobSpec> first = spec.copyOfJobs();
        node.config()
                .jobs()
                .forEach((name, priority) -> priority.ifPresent(first.computeIfAbsent(name, JobSpec::new)::priority));
        for (String name : participantSlot.jobs()) {
            first.computeIfAbsent(name, JobSpec::new).application(unused -> participantSlot);
        }
        jobs.start(first.values(), spec.withoutDefaultJob);
    }

    /** Tells the core what this node may lead. Called on its thread, before each of its steps. */
    void step(Core core, ClusterView view) {
        String veto = participantSlot.veto();
        core.veto(veto.isEmpty() && eligibility != null ? eligibility.veto() : veto);
        participantSlot.step(core, view);
        jobs.step(core, view);
    }
}
