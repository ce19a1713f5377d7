package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.job.Share;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The nodes as they will be once the hand-overs under way have ended, and then the moves that are added here. */
final class Plan {
    /** One member's figures in the plan. */
    static final class Node {
        final Member member;
        /** Whatever counts against it only moves it down. 0 if nothing does. */
        final int trouble;

        int count;
        double weight;
        /** The load that is still to come, less that which is still to leave. */
        double shift;

        private Node(Member member, int trouble) {
            this.member = member;
            this.trouble = trouble;
        }

        /** A node that has only just started has no load yet, and is taken to have room. */
        double recentLoad() {
            return (member.reports().isStale() ? 0 : member.reports().recentLoad()) + shift;
        }
    }

    /** A node that can take some job, and its priority for that job. */
    record Option(Node node, double priority) {}

    private final SortedMap<String, Node> nodes = new TreeMap<>();
    private final List<Assignment> assignments = new ArrayList<>();
    private final List<String> unreachable;
    private final double typicalWeight;
    private final double unknownCost;

    /** @param unknownCost what a job with no cost is taken to add to a load */
    Plan(Members members, Jobs jobs, Balancer balancer, List<String> unreachable, double unknownCost) {
        this.unreachable = unreachable;
        this.typicalWeight = jobs.total().typicalWeight();
        this.unknownCost = unknownCost;
        for (Member member : members.all()) {
            Share held = jobs.heldBy(member.id());
            Share planned = jobs.plannedFor(member.id());
            Node node = new Node(
                    member, 2 * balancer.trouble(member) + (member.reports().hasStopped() ? 1 : 0));
            node.count = planned.count();
            node.weight = planned.weight() + planned.uncosted() * typicalWeight;
            node.shift = planned.cost() - held.cost() + (planned.uncosted() - held.uncosted()) * unknownCost;
            nodes.put(member.id(), node);
        }
    }

    Collection<Node> nodes() {
        return nodes.values();
    }

    Node node(Member member) {
        return Objects.requireNonNull(nodes.get(member.id()));
    }

    List<Assignment> assignments() {
        return assignments;
    }

    double costOf(JobState job) {
        return Share.isCosted(job) ? Share.costOf(job) : unknownCost;
    }

    double weightOf(JobState job) {
        return Share.isCosted(job) ? Share.weightOf(job) : typicalWeight;
    }

    /** Equal ones keep their order. */
    List<JobState> largestFirst(List<JobState> jobs) {
        List<JobState> sorted = new ArrayList<>(jobs);
        sorted.sort(Comparator.comparingDouble(job -> -weightOf(job)));
        return sorted;
    }

    /** Every node that can take the job, its holder included, in id order. */
    List<Option> options(JobState job) {
        List<Option> options = new ArrayList<>(job.getCandidatesCount());
        for (Candidate candidate : job.getCandidatesList()) {
            Node node = nodes.get(candidate.getNode());
            if (node != null && Placement.isAble(candidate, node.member, unreachable)) {
                options.add(new Option(node, candidate.getPriority()));
            }
        }
        return options;
    }

    void assign(JobState job, Node target) {
        Node source = nodes.get(Jobs.destination(job));
        if (source != null) {
            add(source, job, -1);
        }
        add(target, job, 1);
        assignments.add(new Assignment(job, target.member));
    }

    private void add(Node node, JobState job, int sign) {
        node.count += sign;
        node.weight += sign * weightOf(job);
        node.shift += sign * costOf(job);
    }
}
