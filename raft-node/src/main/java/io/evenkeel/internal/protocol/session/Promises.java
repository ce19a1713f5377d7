package io.evenkeel.internal.protocol.session;

import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Confirmation;
import io.evenkeel.proto.internal.Extend;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.Withdraw;
import io.evenkeel.proto.internal.Withdrawal;
import io.evenkeel.state.log.Limits;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * This process as a witness: what it has promised to each session, and what it has withdrawn from. None of it is
 * written down, so a new process keeps its predecessor's promises by waiting them out.
 */
public final class Promises {
    /** Sessions that this replica has yet to hear of are among them. */
    private static final int MAX_SESSIONS = 1_024;

    private static final class Promise {
        long untilNanos;
        long withdrawnStamp = -1;

        Promise(long now) {
            untilNanos = now;
        }
    }

    private final Map<Long, Promise> bySession = new TreeMap<>();
    private Map<Long, Sighting> sightings = Map.of();
    private @Nullable Long startedNanos;

    /** A session that has ended is refused for that reason alone, so the rest can be forgotten. */
    public void forgetEnded(Step step) {
        if (startedNanos == null) {
            startedNanos = step.now;
        }
        if (bySession.keySet().removeIf(id -> hasEnded(step, id))) {
            Map<Long, Sighting> left = new TreeMap<>(sightings);
            left.keySet().retainAll(bySession.keySet());
            sightings = left;
        }
    }

    public Confirmation extend(Step step, Extend request) {
        Promise promise = promiseTo(step, request.getSession());
        boolean dropped = step.view
                .session(request.getSession())
                .filter(SessionState::getDropped)
                .isPresent();
        Confirmation.Builder answer =
                Confirmation.newBuilder().setSession(request.getSession()).setAsking(request.getAsking());
        if (promise == null || dropped || promise.withdrawnStamp >= request.getStamp()) {
            return answer.build();
        }
        long lengthNanos = length(request.getLengthMillis());
        promise.untilNanos = Step.later(promise.untilNanos, step.now + lengthNanos);
        if (request.getRemainingMillis() > 0) {
            // A holder that reaches only a minority goes on asking until its lease has run out.
            long believedNanos = Math.min(lengthNanos, length(request.getRemainingMillis()) + lengthNanos / 4);
            Map<Long, Sighting> seen = new TreeMap<>(sightings);
            seen.put(request.getSession(), new Sighting(step.now, step.now + believedNanos, request.getReadingNanos()));
            sightings = seen;
        }
        return answer.setConfirmed(true).build();
    }

    public Withdrawal withdraw(Step step, Withdraw request) {
        Promise promise = promiseTo(step, request.getSession());
        Withdrawal.Builder answer =
                Withdrawal.newBuilder().setSession(request.getSession()).setStamp(request.getStamp());
        long lengthNanos = length(request.getLengthMillis());
        if (promise == null) {
            return answer.setWaitMicros(lengthNanos / 1_000 + 1).build();
        }
        long freeNanos = Step.later(promise.untilNanos, Objects.requireNonNull(startedNanos) + lengthNanos);
        if (!step.isPast(freeNanos)) {
            return answer.setWaitMicros((freeNanos - step.now) / 1_000 + 1).build();
        }
        promise.withdrawnStamp = Math.max(promise.withdrawnStamp, request.getStamp());
        return answer.build();
    }

    /** By session. The map is never changed, so any thread may be given it. */
    public Map<Long, Sighting> sightings() {
        return sightings;
    }

    long promisedUntilNanos(Step step, long session) {
        Promise promise = bySession.get(session);
        return promise == null ? step.now : promise.untilNanos;
    }

    private @Nullable Promise promiseTo(Step step, long session) {
        if (hasEnded(step, session) || (bySession.size() >= MAX_SESSIONS && !bySession.containsKey(session))) {
            return null;
        }
        return bySession.computeIfAbsent(session, id -> new Promise(step.now));
    }

    private static boolean hasEnded(Step step, long session) {
        return session <= step.view.lastSession() && step.view.session(session).isEmpty();
    }

    private static long length(long millis) {
        return Timing.nanos(Math.max(0, Math.min(millis, Limits.MAX_LEASE_MILLIS)));
    }
}
