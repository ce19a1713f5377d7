package io.evenkeel.internal.status;

import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.proto.v1.ClusterStatus;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Optional;

/**
 * The replicated status after each of the last cycles. One entry can hold many, so readers go through them here, each
 * at its own pace, and hold up the thread that applies entries only to copy one.
 */
public final class RecentCycles {
    static final int KEPT = 256;

    // Encoded, since a status's maps take several times the room of its bytes. The buffers are used again, since
    // garbage this old would be most of what makes an idle JVM collect its whole heap.
    private final ByteArrayOutputStream[] buffers = new ByteArrayOutputStream[KEPT];
    private final long[] cycles = new long[KEPT];
    private long newest;

    public synchronized void add(ClusterStatus status) {
        byte[] bytes = status.toByteArray();
        int slot = slotOf(status.getCycle());
        if (buffers[slot] == null) {
            buffers[slot] = new ByteArrayOutputStream(bytes.length * 9 / 8);
        }
        buffers[slot].reset();
        buffers[slot].writeBytes(bytes);
        cycles[slot] = status.getCycle();
        newest = Math.max(newest, status.getCycle());
    }

    public synchronized void clear() {
        Arrays.fill(buffers, null);
        newest = 0;
    }

    /** The first that is kept after that cycle. */
    public Optional<ClusterStatus> after(long cycle) {
        return bytesAfter(cycle).map(RecentCycles::decode);
    }

    private synchronized Optional<byte[]> bytesAfter(long cycle) {
        for (long last = Math.max(cycle, newest - KEPT); last < newest; last++) {
            int slot = slotOf(last + 1);
            if (buffers[slot] != null && cycles[slot] == last + 1) {
                return Optional.of(buffers[slot].toByteArray());
            }
        }
        return Optional.empty();
    }

    private static int slotOf(long cycle) {
        return Math.floorMod(cycle, KEPT);
    }

    private static ClusterStatus decode(byte[] bytes) {
        try {
            return ClusterStatus.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
    }
}
