package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import java.util.List;

/**
 * Where a cluster comes from. The times are wall clocks. They and the size are 0 if the release did not note them.
 *
 * @param foundedMillis kept through a recovery
 * @param size how many founded it; kept through a recovery
 * @param predecessors the clusters that this one was recovered from
 */
public record ClusterOrigin(long foundedMillis, int size, long recoveredMillis, List<String> predecessors) {
    static ClusterOrigin founded(long wallMillis, int size) {
        return new ClusterOrigin(wallMillis, size, 0, List.of());
    }

    static ClusterOrigin of(HelloReply hello) {
        return new ClusterOrigin(
                hello.getFoundedMillis(),
                hello.getFoundingSize(),
                hello.getRecoveredMillis(),
                List.copyOf(hello.getPredecessorsList()));
    }
}
