package io.evenkeel.internal.metrics;

import io.evenkeel.proto.v1.ClusterStatus;

/** What a status says of the node that gave it. Probes and metrics both ask here, so they cannot disagree. */
public final class Probes {
    private Probes() {}

    public static boolean leads(ClusterStatus status) {
        return status.getNode().equals(status.getLeader()) && status.getLeaseRemainingMillis() > 0;
    }

    public static boolean isHealthy(ClusterStatus status) {
        return !status.hasProblem();
    }
}
