package io.evenkeel.internal.ratis.replication;

import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.jspecify.annotations.Nullable;

/** When this follower last had all that its Raft leader had committed. A quiet log says nothing, but heartbeats do. */
public final class LeaderContact {
    private record Heard(long nanos, long commitIndex) {}

    private @Nullable Heard newest;
    private @Nullable Heard oldestUnapplied;
    private @Nullable Long upToDateNanos;

    /** After an append or heartbeat has been accepted. */
    synchronized void heard(AppendEntriesRequestProto request, long nanos) {
        // The request's own commit index stops at the end of its batch.
        long commitIndex = request.getCommitInfosList().stream()
                .mapToLong(CommitInfoProto::getCommitIndex)
                .reduce(request.getLeaderCommit(), Math::max);
        newest = new Heard(nanos, commitIndex);
        if (oldestUnapplied == null) {
            oldestUnapplied = newest;
        }
    }

    public synchronized Optional<Long> upToDateNanos(long appliedIndex) {
        if (newest != null && newest.commitIndex() <= appliedIndex) {
            upToDateNanos = newest.nanos();
            oldestUnapplied = null;
        } else if (oldestUnapplied != null && oldestUnapplied.commitIndex() <= appliedIndex) {
            upToDateNanos = oldestUnapplied.nanos();
            oldestUnapplied = newest;
        }
        return Optional.ofNullable(upToDateNanos);
    }
}
