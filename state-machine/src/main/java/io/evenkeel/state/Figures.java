package io.evenkeel.state;

import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberFigures;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.policy.NodeFigures;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The policy's working figures as people see them: in name order, to three decimals. */
final class Figures {
    private Figures() {}

    /** A history record that holds the figures and settings as they stand, and nothing else yet. */
    static HistoryRecord.Builder record(Cluster cluster) {
        HistoryRecord.Builder record = HistoryRecord.newBuilder()
                .putAllFigures(ofCluster(cluster))
                .putAllSettings(cluster.settings.behindVerdicts());
        for (Member member : cluster.members.all()) {
            MemberFigures.Builder figures = MemberFigures.newBuilder().setId(member.id());
            cluster.judge.policy().figuresOf(member.id()).ifPresent(known -> fill(figures, known));
            record.addMembers(figures);
        }
        return record;
    }

    /** A measured cost of leading is shown under any policy, since a recorded trace needs it. */
    static SortedMap<String, Double> ofCluster(Cluster cluster) {
        SortedMap<String, Double> figures = shown(cluster.judge.policy().figures());
        cluster.members
                .find(cluster.leader())
                .map(leader -> leader.reports().leaderCost())
                .filter(cost -> !cost.isNaN())
                .ifPresent(cost -> figures.putIfAbsent("leader_cost", shown(cost)));
        return figures;
    }

    static SortedMap<String, Double> shown(Map<String, Double> figures) {
        SortedMap<String, Double> shown = new TreeMap<>(figures);
        shown.replaceAll((name, value) -> shown(value));
        return shown;
    }

    static double shown(double value) {
        return Math.round(value * 1_000) / 1_000.0;
    }

    private static void fill(MemberFigures.Builder figures, NodeFigures known) {
        figures.setAverage(shown(known.average())).putAllFigures(shown(known.figures()));
    }
}
