package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Chooses who gets a job. It changes nothing. */
public final class Placement {
    private final Members members;
    private final Jobs jobs;
    private final Supplier<Ranking> ranking;

    public Placement(Members members, Jobs jobs, Supplier<Ranking> ranking) {
        this.members = members;
        this.jobs = jobs;
        this.ranking = ranking;
    }

    /** For a job that nobody holds: the target of its hand-over, else the best other node, else its last holder. */
    public Optional<Member> successor(JobState job, List<String> unreachable) {
        List<Member> able = able(job, unreachable);
        return able.stream()
                .filter(member -> member.id().equals(job.getIntent().getTarget()))
                .findFirst()
                .or(() -> bestOther(job, able))
                .or(() -> able.stream().findFirst());
    }

    public Optional<Member> target(JobState job, List<String> unreachable) {
        return bestOther(job, able(job, unreachable));
    }

    /** The nodes that could take some job that nobody holds. */
    public Set<String> wantedNodes() {
        Set<String> nodes = new TreeSet<>();
        jobs.vacant().forEach(job -> able(job, List.of()).forEach(member -> nodes.add(member.id())));
        return Collections.unmodifiableSet(nodes);
    }

    private List<Member> able(JobState job, List<String> unreachable) {
        List<Member> able = new ArrayList<>();
        for (Candidate candidate : job.getCandidatesList()) {
            if (candidate.getUnavailable().isEmpty() && !unreachable.contains(candidate.getNode())) {
                members.find(candidate.getNode()).filter(Member::takesJobs).ifPresent(able::add);
            }
        }
        return able;
    }

    private Optional<Member> bestOther(JobState job, List<Member> able) {
        return able.stream()
                .filter(member -> !member.id().equals(job.getHolder()))
                .min(job.getName().equals(Jobs.DEFAULT) ? ranking.get().bestFirst() : fewestJobsFirst(job));
    }

    private Comparator<Member> fewestJobsFirst(JobState job) {
        return ranking.get()
                .soundFirst()
                .thenComparingInt(member -> jobs.shareOf(member.id()))
                .thenComparingDouble(member ->
                        -Jobs.candidate(job, member.id()).orElseThrow().getPriority())
                .thenComparing(Member::id);
    }
}
