package io.evenkeel.internal.protocol;

import java.time.Duration;

/** The intervals that several rules share, in terms of the lease. */
public record Timing(long leaseNanos, long drainNanos, long maxGraceNanos) {
    public static Timing of(Duration failoverTimeout, Duration drainTimeout, Duration maxGrace) {
        return new Timing(failoverTimeout.toNanos(), drainTimeout.toNanos(), maxGrace.toNanos());
    }

    static long millisUp(long nanos) {
        return Math.floorDiv(nanos + 999_999, 1_000_000);
    }

    /** What the holder counts on. The 2 % it gives up covers two clocks that are each 1 % off. */
    long heldNanos(long graceNanos) {
        long granted = leaseNanos + graceNanos;
        return granted - granted / 50;
    }

    long renewNanos() {
        return leaseNanos / 4;
    }

    /** How soon a proposal that failed is made again. */
    long retryNanos() {
        return leaseNanos / 16;
    }

    /** A transfer blocks renewals, so it gets no longer than the time between two of them. */
    public long transferNanos() {
        return leaseNanos / 4;
    }

    /** Time for two transfers, a renewal before each and one after. A holder with grace may be slower at that. */
    public long handoverNanos(long graceNanos) {
        return leaseNanos * 3 / 2 + Math.min(graceNanos, leaseNanos);
    }

    /** The longest that a node can take to hand over and fall quiet. */
    public long closeNanos() {
        return handoverNanos(maxGraceNanos) + drainNanos + 2 * leaseNanos;
    }

    /** Half the time between renewals, so that every second heartbeat is an entry that was due anyway. */
    public long heartbeatNanos() {
        return leaseNanos / 8;
    }

    /** Whether a Raft leader with that lease sends heartbeats often enough that this node starts no election. */
    boolean toleratesHeartbeatsOf(long otherLeaseNanos) {
        return otherLeaseNanos < leaseNanos * 3 / 2;
    }

    /** Ratis can take two timeouts to notice a silence, and the election should end within the old lease. */
    public long electionMinNanos() {
        return leaseNanos / 5;
    }

    public long electionMaxNanos() {
        return leaseNanos * 2 / 5;
    }
}
