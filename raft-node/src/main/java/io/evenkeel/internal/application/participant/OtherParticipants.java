package io.evenkeel.internal.application.participant;

import io.evenkeel.internal.protocol.job.LocalJobs;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node that still waits for its participant leads by itself, for those who only ask who leads. It gives up each job
 * that another member's participant would do, or that job's work would run nowhere. Belongs to the core's thread.
 */
final class OtherParticipants {
    private final String self;
    private final Set<String> jobs;
    private final Set<String> yielded = new HashSet<>();
    private long seenIndex = -1;

    OtherParticipants(String self, Set<String> jobs) {
        this.self = self;
        this.jobs = jobs;
    }

    void yieldJobs(LocalJobs local, ClusterView view) {
        if (view.index() == seenIndex) {
            return;
        }
        seenIndex = view.index();
        List<String> attached = view.members().stream()
                .filter(member -> !member.id().equals(self) && wouldWork(member.profile()))
                .map(ClusterView.Member::id)
                .toList();
        if (attached.isEmpty()) {
            reclaimJobs(local);
            return;
        }
        for (String name : jobs) {
            JobState job = view.jobs().getOrDefault(name, JobState.getDefaultInstance());
            boolean yields =
                    attached.stream().anyMatch(id -> Jobs.candidate(job, id).isPresent());
            if (yields ? yielded.add(name) : yielded.remove(name)) {
                local.veto(name, yields ? "no participant is attached, and another member has one" : "");
            }
        }
    }

    void reclaimJobs(LocalJobs local) {
        yielded.forEach(name -> local.veto(name, ""));
        yielded.clear();
    }

    /** One that is down still counts, so that its work shows as having no leader. */
    private static boolean wouldWork(@Nullable Profile profile) {
        return profile != null && profile.getHasParticipant() && !profile.getNeverLead();
    }
}
