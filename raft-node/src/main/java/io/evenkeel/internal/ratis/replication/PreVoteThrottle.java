package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.protocol.Timing;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this node stands when its election timer fires. Thirty nodes that all stand, each asking 29 others,
 * can keep each other too busy for anyone to win. Only pre-votes are held back, so Raft's safety is not involved.
 */
public final class PreVoteThrottle {
    private static final double CANDIDATES_WANTED = 5;

    private static final int LARGE_CLUSTER = 10;
    private static final Duration COLD = Duration.ofSeconds(45);

    private final Timing timing;
    private final long startedNanos;
    private final RandomGenerator random;
    private @Nullable Long backedNanos;
    private @Nullable Long roundNanos;
    private long ledNanos;
    private boolean standing = true;
    private int votesBeingSaved;
    private long votedUntilNanos;

    private volatile long lastTermStoodIn;

    public PreVoteThrottle(Timing timing, RandomGenerator random, long now) {
        this.startedNanos = now;
        this.votedUntilNanos = now;
        this.ledNanos = now - timing.silenceNanos();
        this.timing = timing;
        this.random = random;
    }

    /** This node has just granted another's pre-vote. */
    synchronized void backed(long now) {
        backedNanos = now;
    }

    synchronized void heardFromLeader(long now) {
        ledNanos = now;
    }

    synchronized boolean hasHeardFromLeaderSince(long nanos) {
        return ledNanos - nanos > 0;
    }

    synchronized void beginVote() {
        votesBeingSaved++;
    }

    /** On slow disks, this node's timer would fire before the candidate that it voted for could win. */
    synchronized void endVote(long beganNanos, long now) {
        votesBeingSaved--;
        votedUntilNanos = now + Math.min(now - beganNanos, timing.silenceNanos());
    }

    /** Asked once for each voter; all the asks of one round get one answer. */
    synchronized boolean stands(int members, long now) {
        if (roundNanos == null || now - roundNanos >= timing.electionMinNanos()) {
            roundNanos = now;
            // Never twice running, or a candidate that cannot win could keep out one that can.
            boolean givesWay = standing && backedNanos != null && now - backedNanos < timing.electionMinNanos() / 2;
            // A cold JVM feeds many followers slowly at first, and deposing it only passes the job to a colder one.
            boolean patient = members >= LARGE_CLUSTER
                    && now - startedNanos < COLD.toNanos()
                    && now - ledNanos < timing.silenceNanos() * 3 / 4;
            standing = !givesWay && !patient && random.nextDouble() * members < CANDIDATES_WANTED;
        }
        return standing && votesBeingSaved == 0 && now - votedUntilNanos >= 0;
    }

    /** Comes before any vote is asked for in that term. A thread of an earlier election may still come after. */
    synchronized void standsIn(long term) {
        lastTermStoodIn = Math.max(lastTermStoodIn, term);
    }

    long lastTermStoodIn() {
        return lastTermStoodIn;
    }
}
