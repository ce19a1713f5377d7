package io.evenkeel.internal.status;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.policy.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The jobs as one node sees them at one moment. A job has a leader only while that node knows its lease to be live. */
public record JobSearch(NodeState state, long now) {

    /** A limit of 0 is none. */
    public JobList find(GetJobsRequest request) {
        String part = request.getSearch().toLowerCase(Locale.ROOT);
        List<JobState> matches = new ArrayList<>();
        for (JobState logged : request.hasName() ? List.of(named(request.getName())) : all()) {
            JobState job = state.current(logged);
            if (job.getName().compareTo(request.getAfter()) > 0
                    && job.getName().toLowerCase(Locale.ROOT).contains(part)
                    && (!request.hasLeader() || request.getLeader().equals(isLed(job) ? job.getHolder() : ""))) {
                matches.add(job);
            }
        }
        if (request.getCostliestFirst()) {
            double ofDefault = state.view().jobStatus(Jobs.DEFAULT).getCost();
            matches.sort(Comparator.comparingDouble(
                    job -> job.getName().equals(Jobs.DEFAULT) ? -ofDefault : -job.getCost()));
        }
        JobList.Builder list = JobList.newBuilder().setNode(state.id()).setMatches(matches.size());
        matches.stream()
                .limit(request.getLimit() == 0 ? Long.MAX_VALUE : request.getLimit())
                .forEach(job -> list.addJobs(status(job)));
        return list.build();
    }

    private Collection<JobState> all() {
        return state.view().jobs().values();
    }

    private JobState named(String name) {
        return state.view()
                .jobs()
                .getOrDefault(name, JobState.newBuilder().setName(name).build());
    }

    private boolean isLed(JobState job) {
        return state.leaderKnownForNanos(job, now) > 0;
    }

    private JobStatus status(JobState job) {
        JobStatus.Builder status =
                state.view().jobStatus(job.getName()).toBuilder().setToken(job.getToken());
        if (isLed(job)) {
            return status.setLeader(job.getHolder()).build();
        }
        status.clearLeader();
        if (!state.isInTouch(now) || (Jobs.isHeld(job) && !job.hasIntent())) {
            Verdict why = state.whyUnknown(job.getHolder(), now);
            status.setReason(why.reason()).setExplanation(why.explanation());
        }
        return status.build();
    }
}
