package io.evenkeel.internal.application;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node that names only other jobs has no work for the default one, and must not take it from a node that has. Yet
 * {@code leader}, {@code status} and Raft's leadership all go by that job. So such a node stands in: it offers the
 * default job only while no member offers it in earnest.
 */
final class StandIn {
    private boolean active;
    private @Nullable Boolean offering;
    private long seenIndex;

    void set(Core core, boolean standsIn) {
        active = standsIn;
        offering = null;
        core.standIn(standsIn);
    }

    void step(Core core, ClusterView view, NodeConfig self) {
        if (!active || (offering != null && view.index() == seenIndex)) {
            return;
        }
        seenIndex = view.index();
        boolean wanted = view.members().stream()
                .noneMatch(member -> !member.id().equals(self.id()) && offersInEarnest(member, view));
        if (Objects.equals(offering, wanted)) {
            return;
        }
        offering = wanted;
        if (wanted) {
            core.jobs().offer(Jobs.DEFAULT, self.priority());
        } else {
            core.jobs().withdraw(Jobs.DEFAULT);
        }
    }

    /** One that is down still counts, so that its work shows as having no leader. */
    private static boolean offersInEarnest(ClusterView.Member member, ClusterView view) {
        Profile profile = member.profile();
        return profile != null
                && !profile.getStandsIn()
                && !profile.getNeverLead()
                && Jobs.candidate(view.defaultJob(), member.id()).isPresent();
    }
}
