package io.evenkeel.internal.protocol.session;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.Standby;
import io.evenkeel.proto.internal.Withdraw;
import io.evenkeel.proto.internal.Withdrawal;
import io.evenkeel.proto.internal.Witness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds out when a session's lease has certainly run out. Every node notes the stamps; the Raft leader acts. */
public final class SessionExpiry {
    /** One stamp of one session, and the witnesses that have withdrawn for it. */
    private static final class Watch {
        final SessionState session;
        /** When this node first knew that the stamp was committed, which is after its holder read the clock for it. */
        final long notedNanos;

        final Set<String> withdrawn = new HashSet<>();
        long askNanos;
        boolean suspected;

        Watch(SessionState session, long notedNanos) {
            this.session = session;
            this.notedNanos = notedNanos;
            this.askNanos = notedNanos;
        }

        long lengthMillis() {
            return session.getLeaseMillis() + session.getGraceMillis();
        }

        boolean majorityHasWithdrawn() {
            return 2 * withdrawn.size() > session.getWitnessesCount();
        }
    }

    private final Promises ownPromises;
    private final Map<Long, Watch> bySession = new TreeMap<>();

    private long earlierIndex = -1;
    private long earlierNanos;

    public SessionExpiry(Promises ownPromises) {
        this.ownPromises = ownPromises;
    }

    /** An earlier process applied the log that far, so the wait for those stamps need not wait for an election. */
    public void appliedEarlier(Step step, long index) {
        earlierIndex = index;
        earlierNanos = step.now;
    }

    /** Returns the sessions to expire now. */
    public List<Expire> step(Step step) {
        bySession.keySet().removeIf(id -> step.view.session(id).isEmpty());
        List<Expire> expired = new ArrayList<>();
        for (SessionState session : step.view.sessions()) {
            Watch watch = bySession.get(session.getId());
            if (watch == null || watch.session.getStamp() != session.getStamp()) {
                watch = new Watch(session, session.getStamp() <= earlierIndex ? earlierNanos : step.now);
                bySession.put(session.getId(), watch);
            }
            if (step.raft.leading() && hasRunOut(step, watch)) {
                expired.add(Expire.newBuilder()
                        .setSession(session.getId())
                        .setStamp(session.getStamp())
                        .build());
            }
        }
        return expired;
    }

    public void hear(Step step, Peer from, Withdrawal answer) {
        Watch watch = bySession.get(answer.getSession());
        if (watch == null || watch.session.getStamp() != answer.getStamp() || !isWitness(watch.session, from)) {
            return;
        }
        if (answer.getWaitMicros() == 0) {
            watch.withdrawn.add(from.getId());
        } else if (answer.getWaitMicros() > 0 && answer.getWaitMicros() < (watch.askNanos - step.now) / 1_000) {
            watch.askNanos = step.now + answer.getWaitMicros() * 1_000;
        }
    }

    private boolean hasRunOut(Step step, Watch watch) {
        boolean renewed = watch.session.getSerial() > 0;
        long horizonNanos = watch.notedNanos
                + (renewed ? Timing.nanos(watch.session.getHorizonMillis()) : step.timing.horizonNanos());
        long leaseEndsNanos = watch.notedNanos + Timing.nanos(watch.lengthMillis());
        long silentNanos = Step.later(leaseEndsNanos, ownPromises.promisedUntilNanos(step, watch.session.getId()));
        step.wakeAt(silentNanos);
        step.wakeAt(horizonNanos);
        if (step.isPast(horizonNanos)) {
            return true;
        }
        if (!step.isPast(silentNanos)) {
            prepare(step, watch, silentNanos);
            return false;
        }
        // Until its first renewal a session has no lease, so there is nothing for witnesses to withdraw from.
        if (renewed && !watch.majorityHasWithdrawn()) {
            askToWithdraw(step, watch);
        }
        return !renewed || watch.majorityHasWithdrawn();
    }

    /**
     * A holder that has missed two askings may be dead. Opening the streams to its witnesses and the sessions of its
     * likely successors now leaves one round trip and one commit for when its lease has run out.
     */
    private void prepare(Step step, Watch watch, long silentNanos) {
        long suspectNanos = silentNanos - Timing.nanos(watch.session.getLeaseMillis()) * 3 / 8;
        step.wakeAt(suspectNanos);
        boolean suspect = step.isPast(suspectNanos) && watch.session.getSerial() > 0 && !watch.session.getStandby();
        if (suspect && !watch.suspected) {
            askToWithdraw(step, watch);
            openStandbys(step, watch.session.getNode());
        }
        watch.suspected = suspect;
    }

    /** Two, since the cycles that wait for an entry may yet change which is best. */
    private static void openStandbys(Step step, String holder) {
        step.view.ranking().stream()
                .filter(id -> !id.equals(holder) && step.seemsLive(id))
                .limit(2)
                .filter(id -> step.view.sessions().stream()
                        .noneMatch(session -> session.getNode().equals(id)))
                .forEach(id -> step.propose(
                        Command.newBuilder().setStandby(Standby.newBuilder().setNode(id))));
    }

    private void askToWithdraw(Step step, Watch watch) {
        if (step.isPast(watch.askNanos)) {
            watch.askNanos = step.now + step.timing.extendNanos() / 2;
            Withdraw withdraw = Withdraw.newBuilder()
                    .setSession(watch.session.getId())
                    .setStamp(watch.session.getStamp())
                    .setLengthMillis(watch.lengthMillis())
                    .build();
            for (Witness witness : watch.session.getWitnessesList()) {
                if (step.self.is(witness.getPeer())) {
                    hear(step, witness.getPeer(), ownPromises.withdraw(step, withdraw));
                } else if (!watch.withdrawn.contains(witness.getPeer().getId())) {
                    step.actions.send(
                            witness.getPeer(),
                            PeerRequest.newBuilder().setWithdraw(withdraw).build());
                }
            }
        }
        step.wakeAt(watch.askNanos);
    }

    /** A node that was wiped knows nothing of what was promised in its name, and its old process may still run. */
    private static boolean isWitness(SessionState session, Peer node) {
        return session.getWitnessesList().stream().map(Witness::getPeer).anyMatch(named -> Peers.same(named, node));
    }
}
