package io.evenkeel.internal.protocol.schedule;

/**
 * What a schedule keeps in its job's mark.
 *
 * @param doneThroughMillis every firing up to this time has been dealt with
 * @param exact no later firing has begun, which a leader can say only as it hands over
 */
public record Progress(long doneThroughMillis, boolean exact) {
    /** After a failover the mark may be that of an earlier hand-over, if the crashed leader's were lost. */
    public static Progress ofMark(long mark, boolean afterFailover) {
        return new Progress(mark >> 1, (mark & 1) == 1 && !afterFailover);
    }

    public long toMark() {
        return doneThroughMillis << 1 | (exact ? 1 : 0);
    }
}
