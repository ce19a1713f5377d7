package io.evenkeel.state.format1;

import io.evenkeel.proto.internal.Format1;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SessionsState;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.proto.internal.TokensState;
import io.evenkeel.state.log.Limits;

/**
 * The one grant of format 1. It accepts exactly the commands that the first release did, since the last token and the
 * wait for its holder rest on that. Each method says whether it accepted.
 */
final class OldLease {
    private static final long SESSION = 1;

    private Format1.GrantState grant;
    private boolean holderDropped;

    OldLease(Format1.HashedState saved) {
        grant = saved.getGrant();
        holderDropped = saved.getHolderDropped();
    }

    long token() {
        return grant.getToken();
    }

    String holder() {
        return grant.getHolder();
    }

    boolean allows(Format1.Grant claim) {
        return claim.getLeaseMillis() <= Limits.MAX_LEASE_MILLIS
                && claim.getMinToken() <= Limits.MAX_MIN_TOKEN
                && (claim.hasRelease()
                        ? isHeldBy(
                                claim.getRelease().getToken(),
                                claim.getRelease().getProcess())
                        : claim.getStamp() == grant.getStamp());
    }

    void grant(long index, Format1.Grant claim) {
        grant = Format1.GrantState.newBuilder()
                .setHolder(claim.getNode())
                .setToken(Math.max(grant.getToken() + 1, claim.getMinToken()))
                .setLeaseMillis(Math.max(1, claim.getLeaseMillis()))
                .setProcess(claim.getProcess())
                .setSerial(claim.getSerial())
                .setStamp(index)
                .build();
        holderDropped = false;
    }

    boolean renew(long index, Format1.Renew renew) {
        boolean accepted = isHeldBy(renew.getToken(), renew.getProcess())
                && !holderDropped
                && renew.getSerial() > grant.getSerial()
                && renew.getGraceMillis() >= 0
                && renew.getGraceMillis() <= Limits.MAX_LEASE_MILLIS;
        if (accepted) {
            grant = grant.toBuilder()
                    .setSerial(renew.getSerial())
                    .setStamp(index)
                    .setGraceMillis(renew.getGraceMillis())
                    .build();
        }
        return accepted;
    }

    boolean release(Format1.Release release) {
        boolean accepted = isHeldBy(release.getToken(), release.getProcess());
        if (accepted) {
            grant = grant.toBuilder()
                    .setReleased(true)
                    .setReleaseReason(release.getReason())
                    .build();
        }
        return accepted;
    }

    void holderLeft() {
        holderDropped = true;
    }

    /**
     * Makes this the default job's grant. If it was not released, it gets a session of no process and with no witnesses,
     * which can end only at its horizon: after the lease and its grace.
     */
    void writeTo(StateSnapshot.Builder snapshot) {
        SessionsState.Builder sessions = SessionsState.newBuilder().setLastId(SESSION);
        JobState.Builder job = snapshot.getJobsBuilder(0).setHolder(holder()).setToken(token());
        if (job.hasIntent()) {
            job.getIntentBuilder().clearTargetSession();
        }
        if (isHeld()) {
            job.setSession(SESSION).clearEndReason();
            sessions.addSessions(SessionState.newBuilder()
                    .setId(SESSION)
                    .setNode(holder())
                    .setStamp(grant.getStamp())
                    .setSerial(1)
                    .setLeaseMillis(grant.getLeaseMillis())
                    .setGraceMillis(grant.getGraceMillis())
                    .setHorizonMillis(grant.getLeaseMillis() + grant.getGraceMillis())
                    .setDropped(holderDropped));
        } else {
            job.clearSession().setEndReason(grant.getReleaseReason());
        }
        snapshot.getStateBuilder()
                .setSessions(sessions)
                .setTokens(TokensState.newBuilder().setLast(token()));
    }

    private boolean isHeld() {
        return !holder().isEmpty() && !grant.getReleased();
    }

    private boolean isHeldBy(long token, long process) {
        return isHeld() && token == grant.getToken() && process == grant.getProcess();
    }
}
