package io.evenkeel.internal.metrics;

import io.evenkeel.proto.v1.CapacityAdvice;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.MoveCount;

/** Statuses for tests to start from. */
public final class Statuses {
    public static final long TOKEN = 1_798_672_000_017L;

    private Statuses() {}

    /** As n1 sees it while it leads: n2 is a candidate, and n3 has gone silent. */
    public static ClusterStatus.Builder leading() {
        return ClusterStatus.newBuilder()
                .setNode("n1")
                .setCluster("c0ffee")
                .setLeader("n1")
                .setLeaseRemainingMillis(1_500)
                .setCertificateExpiryMillis(1_900_000_000_000L)
                .setToken(TOKEN)
                .setCycle(412)
                .setCycleTimeMillis(1_000_000)
                .setPolicy("steady")
                .setMode("auto")
                .setMoveProgress(0.25)
                .setNamedJobs(2)
                .setVacantJobs(1)
                .addVacantJobNames("relay")
                .putFigures("cluster_average", 50)
                .putFigures("threshold", 2.5)
                .putFigures("leader_cost", 12)
                .addMembers(member("n1", "leader", 70))
                .addMembers(member("n2", "candidate", 30)
                        .putFigures("qualified_cycles", 2)
                        .putFigures("account", 75))
                .addMembers(
                        MemberStatus.newBuilder().setId("n3").setRole("demoted").setWhy("silent"))
                .addMoves(MoveCount.newBuilder()
                        .setReason("load")
                        .setOutcome("completed")
                        .setCount(3))
                .setCapacity(CapacityAdvice.newBuilder()
                        .setAction("hold")
                        .setNodes(3)
                        .setRecommendedNodes(3)
                        .setLevel(55));
    }

    public static ClusterStatus.Builder unfounded() {
        return ClusterStatus.newBuilder().setNode("n1").setProblem("waiting for n2 and n3 to found the cluster");
    }

    public static MemberStatus.Builder member(String id, String role, double load) {
        return MemberStatus.newBuilder()
                .setId(id)
                .setRole(role)
                .setAverage(load)
                .setSample(load + 1);
    }
}
