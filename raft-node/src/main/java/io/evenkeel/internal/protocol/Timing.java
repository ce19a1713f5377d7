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

    /** Raft's timeouts shrink with the lease only this far, or every hiccup would start an election. */
    public static final Duration SHORTEST_SILENCE = Duration.ofMillis(500);

    public static Timing of(Duration failoverTimeout, Duration drainTimeout, Duration maxGrace) {
        return new Timing(failoverTimeout.toNanos(), drainTimeout.toNanos(), maxGrace.toNanos(), ROUND.toNanos());
    }

    /** How long a peer may be silent under that lease before it counts as out of touch. */
    public static Duration silenceUnder(Duration lease) {
        return lease.compareTo(SHORTEST_SILENCE) < 0 ? SHORTEST_SILENCE : lease;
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

    public long silenceNanos() {
        return Math.max(leaseNanos, SHORTEST_SILENCE.toNanos());
    }

    /** A transfer of Raft leadership blocks the log, so it gets little time. */
    public long transferNanos() {
        return silenceNanos() / 4;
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
        return silenceNanos() / 8;
    }

    /** Whether a Raft leader with that lease sends heartbeats often enough that this node starts no election. */
    public boolean toleratesHeartbeatsOf(long otherLeaseNanos) {
        return otherLeaseNanos < silenceNanos() * 3 / 2;
    }

    /** Ratis can take two timeouts to notice a silence, and the election should end within the old lease. */
    public long electionMinNanos() {
        return silenceNanos() / 5;
    }

    public long electionMaxNanos() {
        return silenceNanos() * 2 / 5;
    }
}
