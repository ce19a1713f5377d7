package io.evenkeel.internal.protocol.session;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.members.Roster;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** One session's logged renewals: when the next is needed, and the terms of those that the log may hold. */
final class Renewals {
    /** @param sentNanos the clock as it stood before the renewal was sent */
    record Terms(long sentNanos, long lengthNanos, Roster roster, long handoversSeen, boolean mayWait) {}

    private final long session;
    private final RetryTimer retry = new RetryTimer();
    /** The last accepted one, and those in flight. A timeout removes none: it may yet be committed. */
    private final NavigableMap<Long, Terms> bySerial = new TreeMap<>();

    private long lastSerial;
    private long acceptedSerial;
    /** Until when the others must wait for all that has been asked of them, by a renewal or an extension. */
    private long owedUntilNanos;

    private long sharedRound = -1;

    Renewals(long session, long now) {
        this.session = session;
        this.owedUntilNanos = now;
    }

    /** Takes note of what the replica shows, and says whether that is a newly accepted renewal. */
    boolean observe(Step step, SessionState logged) {
        boolean isNew = logged.getSerial() != acceptedSerial;
        acceptedSerial = logged.getSerial();
        // One that is older than the horizon earns nothing, and neither does any before it.
        bySerial.entrySet()
                .removeIf(renewal -> renewal.getKey() < acceptedSerial
                        || step.isPast(renewal.getValue().sentNanos() + step.timing.horizonNanos()));
        return isNew;
    }

    Optional<Terms> accepted() {
        return Optional.ofNullable(bySerial.get(acceptedSerial));
    }

    /** Any of these may be the one that an Expire is judged by. */
    Collection<Terms> acceptedAndInFlight() {
        return bySerial.values();
    }

    void owe(long untilNanos) {
        owedUntilNanos = Step.later(owedUntilNanos, untilNanos);
    }

    /**
     * @param awaitedHandover the newest hand-over that waits for this session to show that it is alive
     * @param inDanger whether the witnesses are failing to extend the lease
     */
    void renewIfDue(Step step, long graceNanos, long awaitedHandover, boolean inDanger, long roundEndsNanos) {
        Terms newest = bySerial.isEmpty() ? null : bySerial.lastEntry().getValue();
        Terms accepted = bySerial.get(acceptedSerial);
        long lengthNanos = Math.max(step.timing.leaseNanos() + graceNanos, owedUntilNanos - step.now);
        boolean changed = newest == null
                || newest.roster().number() != step.view.roster().number()
                || newest.handoversSeen() < awaitedHandover
                || isOtherLength(step, newest.lengthNanos(), lengthNanos);
        if (changed) {
            retry.reset();
        }
        boolean unanswered = newest != null && acceptedSerial != lastSerial && !newest.mayWait();
        boolean overdue = accepted == null
                || step.isPast(accepted.sentNanos() + step.timing.roundNanos() + 3 * step.timing.roundLeadNanos());
        long shareNanos = roundEndsNanos - step.timing.roundLeadNanos();
        if (changed || inDanger || unanswered || overdue) {
            if (retry.fireIfDue(step, inDanger ? step.timing.extendNanos() : step.timing.leaseNanos())) {
                step.propose(renewal(step, lengthNanos, false));
            }
        } else if (sharedRound != step.view.rounds() && step.isPast(shareNanos) && step.route.isOpen()) {
            sharedRound = step.view.rounds();
            step.proposeSoon(renewal(step, lengthNanos, true));
        }
        step.wakeAt(shareNanos);
    }

    /** Grace is logged when it has grown by a quarter, and when it has gone. */
    private static boolean isOtherLength(Step step, long loggedNanos, long wantedNanos) {
        long leaseNanos = Timing.nanos(Timing.millisUp(step.timing.leaseNanos()));
        return wantedNanos > loggedNanos * 5 / 4 || (wantedNanos <= leaseNanos && loggedNanos > leaseNanos);
    }

    private Command.Builder renewal(Step step, long lengthNanos, boolean mayWait) {
        long leaseMillis = Timing.millisUp(step.timing.leaseNanos());
        long lengthMillis = Timing.millisUp(lengthNanos);
        Terms terms =
                new Terms(step.now, Timing.nanos(lengthMillis), step.view.roster(), step.view.handovers(), mayWait);
        bySerial.put(++lastSerial, terms);
        owe(step.now + terms.lengthNanos());
        return Command.newBuilder()
                .setRenew(Renew.newBuilder()
                        .setNode(step.self.id())
                        .setProcess(step.self.process())
                        .setSession(session)
                        .setSerial(lastSerial)
                        .setLeaseMillis(leaseMillis)
                        .setGraceMillis(lengthMillis - leaseMillis)
                        .setHorizonMillis(Timing.millisUp(step.timing.horizonNanos()))
                        .setRoster(terms.roster().number())
                        .setHandoversSeen(terms.handoversSeen()));
    }
}
