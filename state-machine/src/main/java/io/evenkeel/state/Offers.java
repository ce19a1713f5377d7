package io.evenkeel.state;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.members.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Which members are candidates for which jobs. No offer or withdrawal ever ends a grant. */
final class Offers {
    private static final String NOT_OFFERED = "it does not offer to lead";

    private final Cluster cluster;

    Offers(Cluster cluster) {
        this.cluster = cluster;
    }

    void offer(Offer offer) throws Refusal {
        Member member = cluster.members.require(offer.getNode());
        if (member.declared().isEmpty() || member.profile().getProcess() != offer.getProcess()) {
            throw Refusal.conflict("the offer is not from the declared process of " + member.id());
        }
        if (offer.getSerial() <= member.offerSerial()) {
            throw Refusal.conflict("the offer is a repeat, or was overtaken");
        }
        checkNames(offer.getOfferedList());
        if (member.offerSerial() == 0) {
            cluster.balancer.missedOut(member.id());
        }
        member.offered(offer.getSerial());
        offer.getWithdrawnList().forEach(name -> cluster.jobs.find(name).ifPresent(job -> withdraw(job, member.id())));
        Candidate last = Candidate.getDefaultInstance();
        for (JobOffer offered : offer.getOfferedList()) {
            Candidate candidate = Candidate.newBuilder()
                    .setNode(member.id())
                    .setPriority(Limits.priority(offered.getPriority()))
                    .setUnavailable(Limits.clip(offered.getUnavailable()))
                    .build();
            // Thousands of jobs as a rule have the same one, and then share it in memory.
            last = candidate.equals(last) ? last : candidate;
            add(offered.getJob(), last);
        }
        noteDefault(member);
    }

    void markUnavailable(String name, String node, String why) {
        cluster.jobs
                .find(name)
                .ifPresent(job -> Jobs.candidate(job, node)
                        .ifPresent(candidate -> cluster.jobs.put(with(
                                job,
                                candidate.toBuilder()
                                        .setUnavailable(Limits.clip(why))
                                        .build()))));
        cluster.members.find(node).ifPresent(this::noteDefault);
    }

    void memberLeft(String id) {
        for (JobState job : cluster.jobs.all().values()) {
            withdraw(job, id);
        }
    }

    private void checkNames(List<JobOffer> offered) throws Refusal {
        long added = 0;
        for (JobOffer offer : offered) {
            if (!Limits.isValidId(offer.getJob())) {
                throw Refusal.invalid("'" + Limits.clip(offer.getJob()) + "' is not a valid name for a job");
            }
            added += cluster.jobs.find(offer.getJob()).isEmpty() ? 1 : 0;
        }
        if (cluster.jobs.size() + added > Limits.MAX_NAMED_JOBS + 1) {
            throw Refusal.invalid(Limits.TOO_MANY_JOBS);
        }
    }

    /** A candidate that is new, or keener than before, has a claim on the job. One that has only rested has not. */
    private void add(String name, Candidate candidate) {
        JobState job = cluster.jobs
                .recall(name)
                .orElseGet(() -> JobState.newBuilder().setName(name).build());
        JobState.Builder offered = with(job, candidate);
        boolean known = Jobs.candidate(job, candidate.getNode())
                .filter(before -> before.getPriority() >= candidate.getPriority())
                .isPresent();
        if (!known && !name.equals(Jobs.DEFAULT)) {
            offered.setOfferedCycle(cluster.cycle());
            cluster.balancer.offered(candidate.getNode());
        }
        cluster.jobs.put(offered);
    }

    private static JobState.Builder with(JobState job, Candidate candidate) {
        List<Candidate> candidates = without(job, candidate.getNode());
        candidates.add(candidate);
        candidates.sort(Comparator.comparing(Candidate::getNode));
        return job.toBuilder().clearCandidates().addAllCandidates(candidates);
    }

    private void withdraw(JobState job, String node) {
        if (Jobs.candidate(job, node).isPresent()) {
            cluster.jobs.put(job.toBuilder().clearCandidates().addAllCandidates(without(job, node)));
        }
    }

    private static List<Candidate> without(JobState job, String node) {
        List<Candidate> others = new ArrayList<>(job.getCandidatesList());
        others.removeIf(candidate -> candidate.getNode().equals(node));
        return others;
    }

    /** The policies judge members, so a member knows whether it stands for their job. */
    private void noteDefault(Member member) {
        member.setDefaultUnavailable(Jobs.candidate(cluster.jobs.defaultJob(), member.id())
                .map(Candidate::getUnavailable)
                .orElse(NOT_OFFERED));
        cluster.reconsider(member);
    }
}
