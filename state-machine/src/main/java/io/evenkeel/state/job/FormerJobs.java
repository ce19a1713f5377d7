package io.evenkeel.state.job;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.log.Limits;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The marks of jobs that have left the table. Nobody offers a job while all the nodes that have it restart, and its
 * schedule must still go on where it stopped.
 */
final class FormerJobs {
    private final Map<String, JobState> byName = new TreeMap<>();
    private final NavigableSet<JobState> byLastGrant =
            new TreeSet<>(Comparator.comparingLong(JobState::getToken).thenComparing(JobState::getName));

    Optional<JobState> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Collection<JobState> all() {
        return byName.values();
    }

    /** Returns the name of the job that was forgotten to make room, which is the one granted longest ago. */
    Optional<String> remember(JobState job) {
        JobState kept = JobState.newBuilder()
                .setName(job.getName())
                .setHolder(job.getHolder())
                .setToken(job.getToken())
                .setEndReason(job.getEndReason())
                .setMark(job.getMark())
                .build();
        byName.put(kept.getName(), kept);
        byLastGrant.add(kept);
        if (byName.size() <= Limits.MAX_NAMED_JOBS) {
            return Optional.empty();
        }
        String oldest = byLastGrant.first().getName();
        forget(oldest);
        return Optional.of(oldest);
    }

    void forget(String name) {
        Optional.ofNullable(byName.remove(name)).ifPresent(byLastGrant::remove);
    }
}
