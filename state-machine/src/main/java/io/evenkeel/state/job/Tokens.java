package io.evenkeel.state.job;

import io.evenkeel.proto.internal.TokensState;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;

/** The cluster's one counter of tokens. It rises once for each entry that grants, so it never outruns a wall clock. */
public final class Tokens {
    /** No more than an empty node listens, in milliseconds, so that a founding after a recovery starts above it. */
    private static final long RECOVERY_LEAP = 1_000;

    /** For tokens so far ahead of the wall clock that it says nothing of how many the survivor has missed. */
    private static final long BLIND_LEAP = 1L << 30;

    private static final long FAR_AHEAD_MILLIS = 60_000;

    private long last;
    private long floor;

    public Tokens(TokensState saved) {
        last = saved.getLast();
        floor = saved.getFloor();
    }

    /** The first is the wall clock, so that a cluster founded anew starts above its predecessor. */
    public long next(long atLeast, long wallMillis) {
        long first = last == 0 ? Math.min(wallMillis, Limits.MAX_MIN_TOKEN) : 0;
        last = Math.max(last + 1, Math.max(atLeast, first));
        return last;
    }

    public void raise(long above) throws Refusal {
        if (above > Limits.MAX_MIN_TOKEN) {
            throw Refusal.invalid("the token would leave no room for larger ones");
        }
        floor = Math.max(floor, above);
        last = Math.max(last, above);
    }

    /** Tokens start at the wall clock and grow far more slowly, so the clock is past any that the old members issue. */
    public void recover(long wallMillis) {
        long clock = Math.min(wallMillis, Limits.MAX_MIN_TOKEN);
        last = Math.max(clock, last + (last > clock + FAR_AHEAD_MILLIS ? BLIND_LEAP : RECOVERY_LEAP));
    }

    public TokensState save() {
        return TokensState.newBuilder().setLast(last).setFloor(floor).build();
    }
}
