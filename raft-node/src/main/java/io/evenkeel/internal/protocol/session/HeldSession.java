package io.evenkeel.internal.protocol.session;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Confirmation;
import io.evenkeel.proto.internal.Extend;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.members.Roster;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The holder's side of one session. Its lease is earned by logged renewals, and extended in memory between them. */
public final class HeldSession {
    private final long id;
    private final Promises ownPromises;
    private final Renewals renewals;
    private final Grace grace = new Grace();
    private final NavigableMap<Long, ExtensionRound> askings = new TreeMap<>();
    private long lastAsking;
    private long askNanos;
    private long deadlineNanos;
    private boolean refused;
    private boolean announced;

    public HeldSession(long id, Promises ownPromises, Timing timing, long now) {
        this.id = id;
        this.ownPromises = ownPromises;
        this.renewals = new Renewals(id, now);
        // As a rule the first renewal is accepted before there is any need to ask.
        this.askNanos = now + timing.extendNanos() / 2;
        this.deadlineNanos = now;
    }

    public long id() {
        return id;
    }

    /** The session cannot expire before this. A deadline that has passed can be followed by a later one. */
    public long deadlineNanos() {
        return deadlineNanos;
    }

    /**
     * What the rest of the node needs of the session.
     *
     * @param unlogged samples that go to the witnesses with each asking
     */
    public record Demand(
            long awaitedHandover, long expectedPauseNanos, long roundEndsNanos, Supplier<Optional<Report>> unlogged) {}

    /** Called only while the session is of use, so that one which is not can expire. */
    public void step(Step step, SessionState logged, Demand demand) {
        if (renewals.observe(step, logged)) {
            renewals.accepted().ifPresent(terms -> earn(terms.sentNanos() + Timing.lessDrift(terms.lengthNanos())));
            refused = false;
        }
        if (logged.getDropped()) {
            return;
        }
        long graceNanos = grace.wantedNanos(step, demand.expectedPauseNanos());
        // Asking comes first, so that a lease is not thought in danger just because this thread was late.
        if (step.isPast(askNanos) || (!announced && !step.isPast(deadlineNanos))) {
            ask(step, logged, graceNanos, demand.unlogged().get());
        }
        step.wakeAt(askNanos);
        boolean failing = askings.size() > 1 && step.isPast(deadlineNanos - step.timing.leaseNanos() / 2);
        renewals.renewIfDue(step, graceNanos, demand.awaitedHandover(), refused || failing, demand.roundEndsNanos());
    }

    public void hear(Step step, Peer from, long process, Confirmation answer) {
        ExtensionRound asking = answer.getSession() == id ? askings.get(answer.getAsking()) : null;
        if (!answer.getConfirmed()) {
            // A witness that has withdrawn confirms nothing more until there is a new stamp.
            long stamp = step.view.session(id).map(SessionState::getStamp).orElse(0L);
            refused |= answer.getSession() == id
                    && (asking == null ? answer.getAsking() == lastAsking : asking.stamp == stamp);
        } else if (asking != null) {
            asking.confirm(from, process).ifPresent(earned -> {
                earn(earned);
                grace.extended(step, asking.readingNanos);
                askings.headMap(answer.getAsking(), true).clear();
                askNanos = Step.later(askNanos, asking.readingNanos + step.timing.extendNanos());
            });
        }
    }

    /** Without an accepted renewal it earns nothing, but keeps the session from expiring while the log is slow. */
    private void ask(Step step, SessionState logged, long graceNanos, Optional<Report> unlogged) {
        long lengthNanos = step.timing.leaseNanos() + graceNanos;
        Map<Long, Roster> rosters = new TreeMap<>();
        for (Renewals.Terms terms : renewals.acceptedAndInFlight()) {
            lengthNanos = Math.min(lengthNanos, terms.lengthNanos());
            rosters.put(terms.roster().number(), terms.roster());
        }
        long earnsNanos = step.now;
        Renewals.Terms accepted = renewals.accepted().orElse(null);
        if (accepted == null) {
            lengthNanos = step.timing.leaseNanos();
            rosters.put(step.view.roster().number(), step.view.roster());
        } else {
            long horizonNanos = accepted.sentNanos() + Timing.lessDrift(step.timing.horizonNanos());
            earnsNanos += Math.min(Timing.lessDrift(lengthNanos), horizonNanos - step.now);
        }
        ExtensionRound asking =
                new ExtensionRound(step.now, logged.getStamp(), List.copyOf(rosters.values()), earnsNanos);
        askings.values()
                .removeIf(
                        old -> step.isPast(old.readingNanos + step.timing.leaseNanos() + step.timing.maxGraceNanos()));
        askings.put(++lastAsking, asking);
        renewals.owe(step.now + lengthNanos);
        askNanos = step.now + step.timing.extendNanos() / 2;
        announced = !step.isPast(deadlineNanos);
        Extend.Builder question = Extend.newBuilder()
                .setSession(id)
                .setStamp(logged.getStamp())
                .setAsking(lastAsking)
                .setReadingNanos(step.now)
                .setLengthMillis(Timing.millisUp(lengthNanos))
                .setRemainingMillis(Math.max(0, Timing.millisUp(deadlineNanos - step.now)));
        unlogged.ifPresent(question::setUnlogged);
        Extend extend = question.build();
        PeerRequest request = PeerRequest.newBuilder().setExtend(extend).build();
        for (Peer witness : asking.witnesses()) {
            if (step.self.is(witness)) {
                hear(step, witness, step.self.process(), ownPromises.extend(step, extend));
            } else {
                step.actions.send(witness, request);
            }
        }
    }

    private void earn(long untilNanos) {
        deadlineNanos = Step.later(deadlineNanos, untilNanos);
    }
}
