package io.evenkeel.internal.http;

import io.evenkeel.internal.metrics.Statuses;
import io.evenkeel.proto.v1.CapacityAdvice;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberFigures;
import io.evenkeel.proto.v1.MemberStatus;
import java.util.List;
import java.util.Random;

/** Three made-up minutes for the dashboard to show: the first node grows busy and hands over to the second. */
final class Story {
    private static final int CYCLES = 180;
    private static final int HANDOVER = 100;

    private Story() {}

    /** Plays it into the node, and returns the last status. */
    static ClusterStatus.Builder play(FakeNode node, List<String> ids) {
        long startMillis = System.currentTimeMillis() - CYCLES * 1_000L;
        Random noise = new Random(1);
        ClusterStatus.Builder status = ClusterStatus.newBuilder()
                .setNode(ids.get(0))
                .setCluster("c0ffee")
                .setToken(Statuses.TOKEN)
                .setPolicy("steady")
                .setMode("auto")
                .putSettings("policy.steady.comfort", "50")
                .setExplanation(ids.get(2) + " would have more room, but a move would not yet pay for itself")
                .setMoveProgress(0.4)
                .putFigures("cluster_average", 47.25)
                .putFigures("leader_cost", 18)
                .setCapacity(CapacityAdvice.newBuilder()
                        .setAction("scale_out")
                        .setNodes(ids.size())
                        .setRecommendedNodes(ids.size() + 1)
                        .setExplanation("The mean load of 78 has been above 75 for 3 cycles"));
        for (int cycle = 1; cycle <= CYCLES; cycle++) {
            int leader = cycle < HANDOVER ? 0 : 1;
            status.setCycle(cycle).setCycleTimeMillis(startMillis + cycle * 1_000L);
            status.setLeader(ids.get(leader)).setRecommended(ids.get(leader)).clearMembers();
            for (int i = 0; i < ids.size(); i++) {
                double own = i == 0 && cycle > 85 ? 72 : i == 1 && cycle > 160 ? 48 : 12 + (i * 7 + 10) % 24;
                double load = own + (i == leader ? 18 : 0) + noise.nextGaussian() * 1.5;
                String role = i == leader ? "leader" : i == 2 ? "candidate" : "follower";
                status.addMembers(i == 4 && cycle > 150 ? silent(ids.get(i)) : working(ids.get(i), role, load));
            }
            node.cycle(status);
        }
        node.history = history(ids, startMillis);
        return status;
    }

    private static MemberStatus.Builder working(String id, String role, double load) {
        boolean rival = role.equals("candidate");
        return Statuses.member(id, role, load)
                .putFigures("account", rival ? 120 : 0)
                .putFigures("qualified_cycles", rival ? 3 : 0);
    }

    private static MemberStatus.Builder silent(String id) {
        return MemberStatus.newBuilder().setId(id).setRole("demoted").setWhy("silent for 30 cycles");
    }

    private static History history(List<String> ids, long startMillis) {
        return History.newBuilder()
                .addRecords(HistoryRecord.newBuilder()
                        .setNumber(1)
                        .setTimeMillis(startMillis)
                        .setTo(ids.get(0))
                        .setReason("founded")
                        .setOutcome("completed")
                        .setExplanation("The cluster was founded"))
                .addRecords(HistoryRecord.newBuilder()
                        .setNumber(2)
                        .setTimeMillis(startMillis + HANDOVER * 1_000L)
                        .setFrom(ids.get(0))
                        .setTo(ids.get(1))
                        .setReason("load")
                        .setOutcome("completed")
                        .setExplanation(ids.get(0) + " was at 90, and " + ids.get(1) + " would be at 47")
                        .setGapMillis(6.2)
                        .putFigures("price", 300)
                        .addMembers(MemberFigures.newBuilder().setId(ids.get(0)).setAverage(90)))
                .build();
    }
}
