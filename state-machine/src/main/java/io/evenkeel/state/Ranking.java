package io.evenkeel.state;

import java.util.Comparator;
import java.util.List;

/** The order in which members should take over. Whatever counts against a node only moves it down. */
final class Ranking {
    private Ranking() {}

    static List<String> of(Cluster cluster) {
        return cluster.members.all().stream()
                .filter(Member::mayLead)
                .sorted(bestFirst(cluster))
                .map(Member::id)
                .toList();
    }

    /** For the default job. */
    static Comparator<Member> bestFirst(Cluster cluster) {
        return soundFirst(cluster)
                .thenComparing(member -> member.reports().isStale())
                .thenComparing(member -> isCold(cluster, member))
                .thenComparingDouble(member -> burden(cluster, member))
                .thenComparingDouble(member -> -member.profile().getPriority())
                .thenComparing(Member::id);
    }

    /** What counts against a node whatever the job. */
    static Comparator<Member> soundFirst(Cluster cluster) {
        return Comparator.<Member, Boolean>comparing(member -> member.reports().isUnheard())
                .thenComparing(member -> !member.profile().getReluctant().isEmpty())
                .thenComparingLong(member -> member.backOffMillis(cluster.nowMillis()));
    }

    private static boolean isCold(Cluster cluster, Member member) {
        return !member.isCandidate(cluster.rules().warmUp());
    }

    private static double burden(Cluster cluster, Member member) {
        if (member.reports().isStale()) {
            return 0;
        }
        return cluster.judge
                .policy()
                .burden(
                        member.id(),
                        member.reports().recentLoad(),
                        member.profile().getPriority());
    }
}
