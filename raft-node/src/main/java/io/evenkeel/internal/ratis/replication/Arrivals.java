package io.evenkeel.internal.ratis.replication;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/**
 * When each unapplied entry first reached this node. A renewal was sent before it arrived, so counting the lease from
 * here is safe; counting from its commit would add an election to any failover that falls between the two.
 */
public final class Arrivals {
    private static final int MAX_ENTRIES = 8_192;

    /** An entry below {@code leaderCommit}, which its sender had committed, is backlog rather than news. */
    public record Arrival(long term, long nanos, long leaderCommit) {}

    private final NavigableMap<Long, Arrival> byIndex = new TreeMap<>();

    synchronized void note(AppendEntriesRequestProto request, long nanos) {
        // The request's own commit index stops at the end of its batch.
        long leaderCommit = request.getCommitInfosList().stream()
                .mapToLong(CommitInfoProto::getCommitIndex)
                .reduce(request.getLeaderCommit(), Math::max);
        for (LogEntryProto entry : request.getEntriesList()) {
            // An index and a term name one entry for ever; an index alone may be rewritten.
            byIndex.merge(
                    entry.getIndex(),
                    new Arrival(entry.getTerm(), nanos, leaderCommit),
                    (first, next) -> first.term() == next.term() ? first : next);
        }
        while (byIndex.size() > MAX_ENTRIES) {
            byIndex.pollFirstEntry();
        }
    }

    public synchronized Optional<Arrival> take(LogEntryProto entry) {
        Optional<Arrival> arrival =
                Optional.ofNullable(byIndex.get(entry.getIndex())).filter(found -> found.term() == entry.getTerm());
        byIndex.headMap(entry.getIndex(), true).clear();
        return arrival;
    }
}
