package io.evenkeel.internal.status;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The replicated status after each of the last cycles. One entry can hold many, so readers go through them here, each
 * at its own pace, and never hold up the thread that applies entries.
 */
public final class RecentCycles {
    static final int KEPT = 256;

    // Encoded, since a status's maps take several times the room of its bytes.
    private final NavigableMap<Long, ByteString> byCycle = new ConcurrentSkipListMap<>();

    public void add(ClusterStatus status) {
        byCycle.put(status.getCycle(), status.toByteString());
        byCycle.headMap(status.getCycle() - KEPT, true).clear();
    }

    public void clear() {
        byCycle.clear();
    }

    /** The first that is kept after that cycle. */
    public Optional<ClusterStatus> after(long cycle) {
        return Optional.ofNullable(byCycle.higherEntry(cycle)).map(kept -> decode(kept.getValue()));
    }

    private static ClusterStatus decode(ByteString bytes) {
        try {
            return ClusterStatus.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
    }
}
