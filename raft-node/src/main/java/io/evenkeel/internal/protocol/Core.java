package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.Reasons;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in the protocol. A single thread tells it what has happened and then calls {@link #step}. Each step
 * compares what is with what should be, so nothing depends on any one message arriving.
 */
public final class Core {
    private final Self self;
    private final Actions actions;
    private final Route route = new Route();
    private final Serials serials = new Serials();
    private final LeaseExpiry expiry = new LeaseExpiry();
    private final Claim claim = new Claim(serials, expiry);
    private final Nomination nomination = new Nomination(expiry);
    private final RaftLeaderPlacement raftLeaderPlacement = new RaftLeaderPlacement();
    private final CommitWatch commits = new CommitWatch();
    private final MajorityWatch majority = new MajorityWatch();
    private final Candidacy candidacy = new Candidacy();
    private final Cycles cycles = new Cycles();
    private final Sampling sampling;
    private @Nullable Turn turn;
    private @Nullable Departure resignation;
    private long lastToken;
    private long proposals;
    private long expectedPauseNanos;
    private @Nullable Long idleSinceNanos;
    private boolean closed;

    public Core(Self self, Actions actions, RandomGenerator jitter) {
        this.self = self;
        this.actions = actions;
        this.sampling = new Sampling(jitter);
    }

    /**
     * Applies the rules once.
     *
     * @param now the monotonic clock, read before this call
     * @param wallMillis used only for a new cluster's first token
     * @return when to step again if nothing happens first
     */
    public long step(long now, long wallMillis, Replica replica, RaftView raft) {
        route.observe(raft, self.id(), now);
        Step step = new Step(self, now, replica, raft, route, actions, expectedPauseNanos);
        expiry.observe(step);
        commits.step(step);
        majority.step(step);
        cycles.step(step);
        stepTurn(step);
        claim.step(step, turn == null && candidacy.mayLead(step), wallMillis);
        candidacy.declare(step, turn != null && turn.outstaysLease(step), commits.isSlow());
        nomination.step(step);
        sampling.step(step);
        if (step.isProposing()) {
            commits.proposed(++proposals, step);
            actions.propose(proposals, step.entry());
        }
        boolean leavingRaft = candidacy.isClosing() && turn == null && candidacy.isDeclared();
        boolean struggles = turn != null && replica.graceNanos() > 0;
        raftLeaderPlacement.step(step, leavingRaft || commits.wasSlowJustNow(step), commits.isSlow() || struggles);
        closed = candidacy.isClosing() && isReadyToClose(step);
        return step.wakeNanos();
    }

    private void stepTurn(Step step) {
        if (turn == null && step.grant.getProcess() == self.process() && step.grant.getToken() > lastToken) {
            lastToken = step.grant.getToken();
            boolean first = step.view.history().size() <= 1;
            OptionalLong gapNanos = first ? OptionalLong.empty() : OptionalLong.of(step.now - claim.gapSinceNanos());
            turn = new Turn(step, serials, gapNanos, step.replica.isHeld() && candidacy.mayLead(step));
        }
        Turn current = turn;
        if (current == null) {
            return;
        }
        reasonToLeave(step).ifPresent(why -> current.leave(why, step.now));
        current.step(step);
        if (current.isOver()) {
            if (resignation != null) {
                candidacy.restAfter(resignation, step.now - current.beganNanos(), step);
            }
            resignation = null;
            turn = null;
        }
    }

    private Optional<Departure> reasonToLeave(Step step) {
        if (candidacy.isClosing()) {
            return Optional.of(Departure.because(Reasons.SHUTDOWN, ""));
        }
        if (!candidacy.veto().isEmpty()) {
            return Optional.of(Departure.because(Reasons.INELIGIBLE, candidacy.veto()));
        }
        if (step.grant.getTokenFloor() >= step.grant.getToken()) {
            return Optional.of(Departure.because(Reasons.TOKENS_RAISED, ""));
        }
        if (commits.wasSlowJustNow(step)
                && step.bestOther().filter(id -> !step.isReluctant(id)).isPresent()) {
            return Optional.of(Departure.because(Reasons.SLOW_COMMITS, Candidacy.SLOW));
        }
        return Optional.ofNullable(resignation);
    }

    /** A closing node tries briefly to say so, and to spare the others a Raft election. */
    private boolean isReadyToClose(Step step) {
        if (turn != null) {
            return false;
        }
        if (idleSinceNanos == null) {
            idleSinceNanos = step.now;
        }
        boolean alone =
                !route.isOpen() || step.lacksMajority() || step.view.members().size() <= 1;
        return alone
                || (candidacy.isDeclared() && !step.raft.leading())
                || step.reached(idleSinceNanos + self.timing().leaseNanos() / 2);
    }

    public void proposalEnded(long number, boolean committed) {
        commits.ended(number, committed);
        if (number == proposals) {
            route.proposalEnded(committed);
        }
    }

    public void offered(Release release) {
        claim.offered(release);
    }

    public void sampled(Sample sample) {
        sampling.sampled(sample);
    }

    public void reported(Sample sample) {
        cycles.reported(sample);
    }

    /** Why the application forbids this node to lead; empty if it does not. */
    public void veto(String why) {
        candidacy.veto(why);
    }

    /** This process may soon be paused for that long. */
    public void expectPause(long nanos) {
        expectedPauseNanos = nanos;
    }

    public void resign(long token, Departure why) {
        if (resignation == null && turnWith(token).isPresent()) {
            resignation = why;
        }
    }

    public void drained(long token) {
        turnWith(token).ifPresent(Turn::drained);
    }

    public void stopped(long token) {
        turnWith(token).ifPresent(Turn::stopped);
    }

    /** The application is out of reach and may still be working: renew no more, and release nothing. */
    public void abandon(long token) {
        turnWith(token).ifPresent(Turn::abandon);
    }

    public void close() {
        candidacy.close();
    }

    /** Whether a closing node has done all that it can for the others. */
    public boolean isClosed() {
        return closed;
    }

    public boolean commitsSlowly() {
        return commits.isSlow();
    }

    private Optional<Turn> turnWith(long token) {
        return Optional.ofNullable(turn).filter(current -> current.token() == token);
    }
}
