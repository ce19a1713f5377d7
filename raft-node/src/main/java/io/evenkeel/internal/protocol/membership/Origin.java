package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import java.util.List;

/**
 * Where a cluster comes from. The times are wall clocks, and 0 if the release did not note them.
 *
 * @param foundedMillis kept through a recovery
 * @param predecessors the clusters that this one was recovered from
 */
public record Origin(long foundedMillis, long recoveredMillis, List<String> predecessors) {
    static Origin foundedAt(long wallMillis) {
        return new Origin(wallMillis, 0, List.of());
    }

    static Origin of(HelloReply hello) {
        return new Origin(
                hello.getFoundedMillis(), hello.getRecoveredMillis(), List.copyOf(hello.getPredecessorsList()));
    }
}
