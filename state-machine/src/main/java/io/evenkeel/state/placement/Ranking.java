package io.evenkeel.state.placement;

import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import io.evenkeel.state.policy.Policy;
import java.util.Comparator;
import java.util.List;

/** The order in which members should take the default job. Whatever counts against a node only moves it down. */
public record Ranking(Members members, Policy policy, long warmUp, long nowMillis) {

    /** Every member that may lead the default job, best first. */
    public List<String> ids() {
        return members.all().stream()
                .filter(Member::mayLead)
                .sorted(bestFirst())
                .map(Member::id)
                .toList();
    }

    Comparator<Member> bestFirst() {
        return Comparator.<Member, Boolean>comparing(member -> member.reports().isUnheard())
                .thenComparing(member -> !member.profile().getReluctant().isEmpty())
                .thenComparingLong(member -> member.backOffMillis(nowMillis))
                .thenComparing(member -> member.reports().isStale())
                .thenComparing(this::isCold)
                .thenComparingDouble(this::burden)
                .thenComparingDouble(member -> -member.profile().getPriority())
                .thenComparing(Member::id);
    }

    private boolean isCold(Member member) {
        return !member.isCandidate(warmUp);
    }

    private double burden(Member member) {
        if (member.reports().isStale()) {
            return 0;
        }
        return policy.burden(
                member.id(), member.reports().recentLoad(), member.profile().getPriority());
    }
}
