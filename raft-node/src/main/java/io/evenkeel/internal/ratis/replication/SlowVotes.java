package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.protocol.Timing;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/**
 * Lets a candidate wait for voters whose disks are slow. Ratis waits one election timeout and then tries the next term,
 * so if a vote takes longer than that to save, nobody is ever elected. A longer timeout for all would slow every
 * failover. Instead, once a vote has come late, and until a leader is heard of, a candidate waits twice that long.
 *
 * <p>Ratis fixes its timeouts at the start, but for those of its first election. So it is told that this election is its
 * first, which it forgets by itself when it becomes a follower or a leader.
 */
final class SlowVotes {
    private static final Duration LONGEST_EXTRA = Duration.ofSeconds(8);

    private record Late(long askedNanos, long tookNanos) {}

    private final Timing timing;
    private final PreVoteThrottle preVotes;
    private volatile @Nullable Late late;

    SlowVotes(Timing timing, PreVoteThrottle preVotes) {
        this.timing = timing;
        this.preVotes = preVotes;
    }

    /** Whether or not anyone still waits for that vote. */
    void answered(long askedNanos, long now) {
        if (now - askedNanos > timing.electionMinNanos()) {
            late = new Late(askedNanos, now - askedNanos);
        }
    }

    long patienceNanos() {
        return Math.min(timing.electionMaxNanos() + extraNanos(), longestNanos());
    }

    long longestNanos() {
        return timing.electionMaxNanos() + LONGEST_EXTRA.toNanos();
    }

    /** If votes are slow, keeps Ratis from giving up on those that it asks for next. This does not block. */
    void holdTimeout(RaftServer.Division raft) {
        if (extraNanos() > 0 && raft.getInfo().isCandidate()) {
            RaftProperties live = raft.getRaftServer().getProperties();
            TimeDuration longest = TimeDuration.valueOf(longestNanos() / 1_000_000, TimeUnit.MILLISECONDS);
            // In this order, and never lowered: Ratis must not find the minimum above the maximum.
            RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(live, longest);
            RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(live, longest);
            PrivateRatis.setFirstElection(raft, true);
        }
    }

    /** A candidate that loses starts its timer as a follower just before Ratis would forget. */
    void releaseTimeout(RaftServer.Division raft) {
        PrivateRatis.setFirstElection(raft, false);
    }

    private long extraNanos() {
        Late last = late;
        return last == null || preVotes.hasHeardFromLeaderSince(last.askedNanos()) ? 0 : 2 * last.tookNanos();
    }
}
