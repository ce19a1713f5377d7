package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.v1.VersionStatus;
import org.jspecify.annotations.Nullable;

/**
 * When the Raft leader raises the cluster version unasked. A member that is away may be coming back with its old
 * release, so all must have answered for a round: time enough to declare themselves.
 */
final class VersionUpgrade {
    private @Nullable Long allLiveSinceNanos;

    void observe(Step step) {
        if (!step.raft.leading() || !step.view.members().stream().allMatch(member -> step.seemsLive(member.id()))) {
            allLiveSinceNanos = null;
        } else if (allLiveSinceNanos == null) {
            allLiveSinceNanos = step.now;
        }
    }

    boolean isDue(Step step) {
        VersionStatus version = step.view.status().getVersion();
        return version.hasRisesInMillis()
                && version.getRisesInMillis() == 0
                && allLiveSinceNanos != null
                && step.isPast(allLiveSinceNanos + step.timing.roundNanos());
    }
}
