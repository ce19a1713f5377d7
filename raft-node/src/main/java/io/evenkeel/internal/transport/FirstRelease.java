package io.evenkeel.internal.transport;

import io.grpc.Metadata;
import java.util.Optional;

/**
 * Keeps nodes of the first release, which wrote format 1, apart from later ones. Their leases follow other rules, so
 * the two must share no Raft call. They name their cluster in different headers, and so each refuses the other's.
 */
public final class FirstRelease {
    public static final String ADVICE = "stop every node, upgrade them all, then start them all";

    /** Follows the name of such a node. */
    public static final String CAUSE = "it runs the first release, which cannot work with this one; " + ADVICE;

    private static final Metadata.Key<String> CLUSTER = PeerNames.header("cluster");

    private FirstRelease() {}

    /** The caller's cluster, which may be empty, if it runs that release. */
    static Optional<String> clusterIn(Metadata headers) {
        return Optional.ofNullable(headers.get(CLUSTER));
    }
}
