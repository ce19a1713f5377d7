package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.files.Preallocation;
import io.evenkeel.internal.ratis.replication.GrpcRpcType;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Ratis's settings, derived from the lease and sized for a log of one small entry a second at the most. */
final class RatisSettings {
    private static final int ENTRIES_PER_SNAPSHOT = 250;
    private static final SizeInBytes SEGMENT = SizeInBytes.valueOf(Preallocation.SEGMENT_BYTES);

    private RatisSettings() {}

    static RaftProperties of(Path directory, Timing timing) {
        RaftProperties properties = new RaftProperties();
        properties.set(org.apache.ratis.RaftConfigKeys.Rpc.TYPE_KEY, GrpcRpcType.class.getName());
        RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
        time(properties, timing);
        boundLog(properties);
        // Replacing one of two members counts as adding half. Joint consensus makes that safe.
        RaftServerConfigKeys.LeaderElection.setMemberMajorityAdd(properties, true);
        return properties;
    }

    private static void time(RaftProperties properties, Timing timing) {
        RaftServerConfigKeys.Rpc.setTimeoutMin(properties, millis(timing.electionMinNanos()));
        RaftServerConfigKeys.Rpc.setTimeoutMax(properties, millis(timing.electionMaxNanos()));
        // How long a deposed leader stands aside. The default is 10 s.
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, millis(timing.silenceNanos() / 2));

        RaftServerConfigKeys.setStagingTimeout(properties, millis(Math.max(timing.leaseNanos(), 2_000_000_000L)));
        // We never repeat a call id, so the cache of replies only takes room.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, TimeDuration.ONE_SECOND);
    }

    private static void boundLog(RaftProperties properties) {
        // Ratis would announce each commit with a second entry. The appender uses a heartbeat, which no disk sees.
        RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
        // Appends come one at a time, so Ratis need not pass them to another thread to keep their order.
        RaftServerConfigKeys.Log.setAppendEntriesComposeEnabled(properties, false);
        RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SEGMENT);
        RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf(Preallocation.PAGE_BYTES));
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf("128KB"));
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, SEGMENT);
        RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf("512KB"));
        RaftServerConfigKeys.Log.setPurgeGap(properties, 16);
        // Or else one member that is down would keep the whole log alive.
        RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(properties, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(properties, ENTRIES_PER_SNAPSHOT);
        RaftServerConfigKeys.Snapshot.setRetentionFileNum(properties, 2);
    }

    private static TimeDuration millis(long nanos) {
        return TimeDuration.valueOf(nanos / 1_000_000, TimeUnit.MILLISECONDS);
    }
}
