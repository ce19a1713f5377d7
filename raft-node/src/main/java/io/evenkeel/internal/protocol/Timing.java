package io.evenkeel.internal.protocol;

import java.time.Duration;

/**
 * The intervals that several rules share.
 *
 * @param roundNanos the longest time between two entries, and between two logged renewals
 */
public record Timing(long leaseNanos, long drainNanos, long maxGraceNanos, long roundNanos) {
    /** Rare enough to spare a disk, and often enough to find out within half a minute that one has stalled. */
    public static final Duration ROUND = Duration.ofSeconds(20);

    public static Timing of(Duration failoverTimeout, Duration drainTimeout, Duration maxGrace) {
        return new Timing(failoverTimeout.toNanos(), drainTimeout.toNanos(), maxGrace.toNanos(), ROUND.toNanos());
    }

    public static long millisUp(long nanos) {
        return Math.floorDiv(nanos + 999_999, 1_000_000);
    }

    public static long nanos(long millis) {
        return millis * 1_000_000;
    }

    /** What a holder counts on of that time. The 2 % it gives up covers two clocks that are each 1 % off. */
    public static long lessDrift(long nanos) {
        return nanos - nanos / 50;
    }

    /** How long a session can live on witnesses alone. */
    public long horizonNanos() {
        return Math.max(3 * roundNanos, 2 * (leaseNanos + maxGraceNanos));
    }

    /** How long before the end of a round the renewals for it are sent. */
    public long roundLeadNanos() {
        return roundNanos / 20;
    }

    /** How long a replica stands still behind the others before it counts as stalled. */
    public long stallNanos() {
        return roundNanos / 5;
    }

    public long extendNanos() {
        return leaseNanos / 4;
    }

    /** How soon a proposal that failed is made again. */
    public long retryNanos() {
        return leaseNanos / 16;
    }

    /** A transfer of Raft leadership blocks the log, so it gets little time. */
    public long transferNanos() {
        return leaseNanos / 4;
    }

    /** How long a hand-over's target has to show that it is ready. A holder with grace may be slower to see that. */
    public long handoverNanos(long graceNanos) {
        return leaseNanos * 3 / 2 + Math.min(graceNanos, leaseNanos);
    }

    /** The longest that a node can take to hand over and fall quiet. */
    public long closeNanos() {
        return handoverNanos(maxGraceNanos) + drainNanos + 2 * leaseNanos;
    }

    public long heartbeatNanos() {
        return leaseNanos / 8;
    }

    /** Whether a Raft leader with that lease sends heartbeats often enough that this node starts no election. */
    public boolean toleratesHeartbeatsOf(long otherLeaseNanos) {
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
