package io.evenkeel.state;

import io.evenkeel.proto.internal.Grant;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Nominate;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Renew;

/** The replicated side of the lease. Every change is a compare-and-set, so a late or repeated command is harmless. */
final class Grants {
    /** No more than an empty node listens, in milliseconds, so that a founding after a recovery starts above it. */
    private static final long RECOVERY_LEAP = 1_000;

    /** For tokens so far ahead of the wall clock that it says nothing of how many the survivor has missed. */
    private static final long BLIND_LEAP = 1L << 30;

    private static final long FAR_AHEAD_MILLIS = 60_000;

    private GrantState state;
    private boolean holderDropped;

    Grants(GrantState state, boolean holderDropped) {
        this.state = state;
        this.holderDropped = holderDropped;
    }

    GrantState state() {
        return state;
    }

    boolean holderDropped() {
        return holderDropped;
    }

    boolean isHeld() {
        return !state.getHolder().isEmpty() && !state.getReleased();
    }

    /** The member that holds an unreleased grant, or empty. */
    String leader() {
        return isHeld() && !holderDropped ? state.getHolder() : "";
    }

    /** Refuses a claim that could not be granted. If it carries a release, that decides in place of the stamp. */
    void check(Grant grant) throws Refusal {
        // Shortening the lease instead would let the others claim while the holder still counts on it.
        if (grant.getLeaseMillis() > Limits.MAX_LEASE_MILLIS) {
            throw Refusal.invalid("a lease is at most 24h");
        }
        if (grant.getMinToken() > Limits.MAX_MIN_TOKEN || state.getToken() == Long.MAX_VALUE) {
            throw Refusal.invalid("the token would leave no room for larger ones");
        }
        if (!grant.hasRelease()) {
            requireStamp(grant.getStamp());
        }
    }

    /** Grants a claim that has passed {@link #check}. */
    void grant(long index, Grant grant) {
        state = GrantState.newBuilder()
                .setHolder(grant.getNode())
                .setToken(Math.max(highestToken() + 1, grant.getMinToken()))
                .setLeaseMillis(Math.max(1, grant.getLeaseMillis()))
                .setProcess(grant.getProcess())
                .setSerial(grant.getSerial())
                .setStamp(index)
                .build();
        holderDropped = false;
    }

    void renew(long index, Renew renew) throws Refusal {
        requireHolder(renew.getToken(), renew.getProcess());
        if (holderDropped) {
            throw Refusal.unknownMember(state.getHolder() + " has been removed or replaced");
        }
        if (renew.getSerial() <= state.getSerial()) {
            throw Refusal.conflict("the renewal is a repeat, or was overtaken");
        }
        if (renew.getGraceMillis() < 0 || renew.getGraceMillis() > Limits.MAX_LEASE_MILLIS) {
            throw Refusal.invalid("grace is from 0 to 24h");
        }
        state = state.toBuilder()
                .setSerial(renew.getSerial())
                .setStamp(index)
                .setGraceMillis(renew.getGraceMillis())
                .clearNominee()
                .build();
    }

    void release(Release release, String nominee) throws Refusal {
        requireHolder(release.getToken(), release.getProcess());
        state = state.toBuilder()
                .setReleased(true)
                .setReleaseReason(release.getReason().isEmpty() ? "" : Reasons.clean(release.getReason()))
                .setNominee(nominee)
                .build();
    }

    void nominate(Nominate nominate) throws Refusal {
        requireStamp(nominate.getStamp());
        state = state.toBuilder().setNominee(nominate.getNode()).build();
    }

    /** A holder that is no longer a member may still believe in its lease, so the grant stands until it runs out. */
    void memberLeft(String id) {
        holderDropped |= id.equals(state.getHolder());
        if (id.equals(state.getNominee())) {
            state = state.toBuilder().clearNominee().build();
        }
    }

    void raiseTokens(long floor) throws Refusal {
        if (floor > Limits.MAX_MIN_TOKEN) {
            throw Refusal.invalid("the token would leave no room for larger ones");
        }
        if (floor >= highestToken()) {
            state = state.toBuilder().setTokenFloor(floor).build();
        }
    }

    /**
     * Tokens start at the wall clock and grow far more slowly, so the clock is past any that the old members can issue.
     * The stamp starts again with the new log.
     */
    void recover(long wallMillis) {
        long clock = Math.min(wallMillis, Limits.MAX_MIN_TOKEN);
        long leap = highestToken() > clock + FAR_AHEAD_MILLIS ? BLIND_LEAP : RECOVERY_LEAP;
        state = GrantState.newBuilder()
                .setHolder(state.getHolder())
                .setToken(Math.max(clock, Math.min(highestToken(), Long.MAX_VALUE - leap) + leap))
                .setLeaseMillis(state.getLeaseMillis())
                .setReleased(true)
                .setReleaseReason(Reasons.RECOVERED)
                .build();
    }

    void requireCurrent(long token) throws Refusal {
        if (!isHeld()) {
            throw Refusal.conflict("no node leads at the moment");
        }
        if (token != state.getToken()) {
            throw Refusal.conflict("the leader has changed; the token is now " + state.getToken());
        }
    }

    private long highestToken() {
        return Math.max(state.getToken(), state.getTokenFloor());
    }

    private void requireHolder(long token, long process) throws Refusal {
        requireCurrent(token);
        if (process != state.getProcess()) {
            throw Refusal.conflict("another process holds the grant");
        }
    }

    private void requireStamp(long stamp) throws Refusal {
        if (stamp != state.getStamp()) {
            throw Refusal.conflict("the lease has been granted or renewed since");
        }
    }
}
