package io.evenkeel.internal.protocol;

import java.util.OptionalLong;

/** One grant's lease: its session's, until it is frozen or ended. Any thread may ask; only the core's changes it. */
public final class Lease {
    private enum State {
        FOLLOWING,
        FROZEN,
        ENDED
    }

    private final String job;
    private final long token;
    private final OptionalLong mark;
    private final long lapsedTurnMillis;
    private final SessionLease session;

    private volatile State state = State.FOLLOWING;
    /** The session's deadline when this lease stopped following it. Published by the write of the state. */
    private long frozenNanos;

    public Lease(String job, long token, OptionalLong mark, long lapsedTurnMillis, SessionLease session) {
        this.job = job;
        this.mark = mark;
        this.lapsedTurnMillis = lapsedTurnMillis;

        this.token = token;
        this.session = session;
    }

    public String job() {
        return job;
    }

    /** What the job's earlier holders last marked. */
    public OptionalLong mark() {
        return mark;
    }

    /** If the turn before ran out, and so may have got further than the mark says: when that began. Else 0. */
    public long lapsedTurnMillis() {
        return lapsedTurnMillis;
    }

    public long token() {
        return token;
    }

    public boolean holdsAt(long nowNanos) {
        return remainingAt(nowNanos) > 0;
    }

    /** In nanoseconds; 0 once ended. */
    public long remainingAt(long nowNanos) {
        // The session is read first, or an extension that came after the freezing could be handed out.
        long remainingNanos = session.remainingAt(nowNanos);
        State seen = state;
        if (seen == State.FOLLOWING) {
            return remainingNanos;
        }
        return seen == State.ENDED ? 0 : Math.max(0, Math.min(remainingNanos, frozenNanos - nowNanos));
    }

    /** The latest deadline that the application can have been told. */
    public long givenNanos() {
        return state == State.FOLLOWING ? session.latestNanos() : frozenNanos;
    }

    /** It runs to the deadline that it has, however far the session is extended. */
    public void freeze() {
        if (state == State.FOLLOWING) {
            frozenNanos = session.latestNanos();
            state = State.FROZEN;
        }
    }

    public void end() {
        freeze();
        state = State.ENDED;
    }
}
