package io.evenkeel.cli.watchdog;

/** When the command must be killed, and when to ask again, on the watchdog's own monotonic clock. */
final class KillDeadline {
    private final long askEveryNanos;
    private final long marginNanos;
    private long askedNanos;
    private boolean awaitingAnswer;
    private boolean known;
    private long killNanos;

    KillDeadline(long leaseNanos, long nowNanos) {
        this.askEveryNanos = leaseNanos / 8;
        // For this process to get a core, and for the kernel to take the command's processes down.
        this.marginNanos = leaseNanos / 10;
        this.askedNanos = nowNanos - askEveryNanos;
    }

    /** Whether to ask now. The answer will count from this moment, however long it takes. */
    boolean takeTurnToAsk(long nowNanos) {
        if (awaitingAnswer || nowNanos - nextAskNanos() < 0) {
            return false;
        }
        askedNanos = nowNanos;
        awaitingAnswer = true;
        return true;
    }

    /** A slow answer gives less than an earlier one did, and takes nothing away. A passed deadline stays passed. */
    void answered(long remainingNanos, long nowNanos) {
        long offeredNanos = askedNanos + remainingNanos - marginNanos;
        if (awaitingAnswer && !hasPassed(nowNanos) && (!known || offeredNanos - killNanos > 0)) {
            killNanos = offeredNanos;
            known = true;
        }
        awaitingAnswer = false;
    }

    boolean holds(long nowNanos) {
        return known && killNanos - nowNanos > 0;
    }

    boolean hasPassed(long nowNanos) {
        return known && !holds(nowNanos);
    }

    /** When the guard shell kills a command that the watchdog has not. It needs less time, having less to do. */
    long backstopNanos() {
        return killNanos + marginNanos / 2;
    }

    /** How long there is nothing to do, unless a message comes. */
    long quietNanos(long nowNanos) {
        long untilAsk = awaitingAnswer ? Long.MAX_VALUE : nextAskNanos() - nowNanos;
        return holds(nowNanos) ? Math.min(untilAsk, killNanos - nowNanos) : untilAsk;
    }

    /** Questions come faster as the deadline nears, so that a renewal that was late but in time is not missed. */
    private long nextAskNanos() {
        boolean pressed = known && killNanos - askedNanos > 0 && killNanos - askedNanos < 3 * askEveryNanos;
        return askedNanos + (pressed ? askEveryNanos / 20 : askEveryNanos);
    }
}
