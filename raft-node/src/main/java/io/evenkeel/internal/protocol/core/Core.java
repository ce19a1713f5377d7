package io.evenkeel.internal.protocol.core;

import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.Route;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.job.GapMeter;
import io.evenkeel.internal.protocol.job.LocalJobs;
import io.evenkeel.internal.protocol.log.Cycles;
import io.evenkeel.internal.protocol.log.EntryWriter;
import io.evenkeel.internal.protocol.log.Sampling;
import io.evenkeel.internal.protocol.session.HeldSession;
import io.evenkeel.internal.protocol.session.Promises;
import io.evenkeel.internal.protocol.session.SessionExpiry;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerReply;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.ClusterView;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in the protocol. A single thread tells it what has happened and then calls {@link #step}. Each step
 * compares what is with what should be, so nothing depends on any one message arriving.
 */
public final class Core {
    private static final int PROPOSAL_BYTES = 8 * 1024;

    private final Self self;
    private final Actions actions;
    private final Route route = new Route();
    private final ReplicaLag lag;
    private final Promises promises = new Promises();
    private final SessionExpiry expiry = new SessionExpiry(promises);
    private final GapMeter gaps = new GapMeter();
    private final LocalJobs jobs = new LocalJobs(gaps, this::sightingOf);
    private final Candidacy candidacy = new Candidacy();
    private final DigestCheck digests = new DigestCheck();
    private final Sampling sampling;
    private final Cycles cycles = new Cycles();
    private final EntryWriter writer = new EntryWriter(cycles);
    private final RaftLeaderPlacement raftLeaderPlacement = new RaftLeaderPlacement();
    /** Messages wait for the step, whose reading of the clock is later than their senders'. */
    private final Queue<Consumer<Step>> messages = new ArrayDeque<>();

    private @Nullable HeldSession session;
    private long expectedPauseNanos;
    private @Nullable Long givenUpNanos;
    private boolean closed;

    public Core(Self self, Actions actions, RandomGenerator jitter) {
        this.self = self;
        this.actions = actions;
        this.lag = new ReplicaLag(self.timing());
        this.sampling = new Sampling(jitter);
    }

    /**
     * Applies the rules once.
     *
     * @param now the monotonic clock, read after the view and after everything that the core has been told
     * @return when to step again if nothing happens first
     */
    public long step(long now, ClusterView view, RaftView raft) {
        Step step = new Step(self, now, view, raft, route, lag, actions);
        promises.forgetEnded(step);
        cycles.observe(step);
        writer.observe(step);
        while (!messages.isEmpty()) {
            messages.remove().accept(step);
        }
        route.observe(raft, self, now);
        lag.step(step);
        digests.step(step);
        watchGap(step);

        candidacy.step(step);
        lead(step);
        sampling.step(step).ifPresent(report -> report(step, report));
        List<Expire> expired = expiry.step(step);
        propose(step);
        writer.step(step, expired);
        boolean leaving = candidacy.isClosing() && jobs.areGivenUp(step);
        raftLeaderPlacement.step(step, leaving && candidacy.isDeclared(), writer.isIdle());
        closed = leaving && isReadyToClose(step);
        return step.wakeNanos();
    }

    /** The jobs that this process offers and holds. */
    public LocalJobs jobs() {
        return jobs;
    }

    /** The callback is run in the next step. */
    public void requested(Peer from, PeerRequest request, Consumer<PeerReply> reply) {
        messages.add(step -> reply.accept(answer(step, from, request)));
    }

    public void replied(Peer from, PeerReply reply) {
        messages.add(step -> hear(step, from, reply));
    }

    /** Another node's commands, or an operator's, for this node to write if it is the Raft leader. */
    public void submit(Proposal proposal, Consumer<Optional<List<Outcome>>> outcomes) {
        writer.submit(proposal, outcomes);
    }

    /** This node's last process had applied the log up to that index. */
    public void appliedEarlier(long index) {
        messages.add(step -> expiry.appliedEarlier(step, index));
    }

    /** Why the application forbids this node to lead; empty if it does not. */
    public void veto(String why) {
        candidacy.veto(why);
    }

    /** Tells the others whether this node has no work of its own for the default job. */
    public void standIn(boolean standsIn) {
        candidacy.standIn(standsIn);
    }

    /** Tells the others whether a participant is attached to this node. */
    public void setHasParticipant(boolean attached) {
        candidacy.setHasParticipant(attached);
    }

    /** This process may soon be paused for that long. */
    public void expectPause(long nanos) {
        expectedPauseNanos = nanos;
    }

    /** Hands every job over, and then falls quiet. */
    public void close(Departure why) {
        candidacy.close(why);
    }

    /** Whether a closing node has done all that it can for the others. */
    public boolean isClosed() {
        return closed;
    }

    /** What is amiss, though the node can go on. */
    public Optional<String> warning(long now) {
        return digests.dispute(now, self.timing()).or(jobs::warning);
    }

    public boolean hasStalled(long now) {
        return lag.isStalled(now);
    }

    /** The holders that this node has heard from, by session. */
    public Map<Long, Sighting> sightings() {
        return promises.sightings();
    }

    private void lead(Step step) {
        SessionState logged = step.ownSession().orElse(null);
        if (logged == null) {
            session = null;
        } else if (session == null || session.id() != logged.getId()) {
            session = new HeldSession(logged.getId(), promises, step.timing, step.now);
        }
        long id = session == null ? 0 : session.id();
        jobs.observe(step, id);

        if (session != null && logged != null && (jobs.needSession() || awaitsGrant(step, logged))) {
            long pauseNanos = Math.max(expectedPauseNanos, sampling.isStarved(step) ? step.timing.leaseNanos() : 0);
            session.step(
                    step,
                    logged,
                    new HeldSession.Demand(
                            jobs.awaitedHandover(),
                            pauseNanos,
                            writer.roundEndsNanos(step),
                            () -> samplesAtRisk(step)));
        }
        jobs.step(step, id, session == null ? step.now : session.deadlineNanos(), candidacy.departure());
    }

    /** A stalled replica would never show the grant, and the job would stay with a session that does not lead. */
    private boolean awaitsGrant(Step step, SessionState logged) {
        boolean wasPassed = jobs.defaultToken() > step.view.defaultJob().getToken();
        return (jobs.awaitedHandover() > 0 || logged.getStandby()) && !wasPassed && !lag.isStalled(step.now);
    }

    /** Any other node's samples are with the Raft leader too. */
    private Optional<Report> samplesAtRisk(Step step) {
        return leadsRaft() ? Optional.of(sampling.unlogged(step)) : Optional.empty();
    }

    private void watchGap(Step step) {
        JobState job = step.view.defaultJob();
        Optional<Sighting> holder = job.getHolder().equals(self.id()) ? Optional.empty() : sightingOf(job.getSession());
        gaps.observe(step.now, holder.map(Sighting::nanos));
    }

    private Optional<Sighting> sightingOf(long session) {
        return Optional.ofNullable(promises.sightings().get(session));
    }

    private PeerReply answer(Step step, Peer from, PeerRequest request) {
        PeerReply.Builder reply = PeerReply.newBuilder()
                .setProcess(self.process())
                .setAppliedIndex(step.view.index())
                .setDigest(step.view.status().getDigest())
                .setRaftTerm(step.raft.term())
                .setRaftLeader(Objects.requireNonNullElse(step.raft.leader(), ""));
        switch (request.getKindCase()) {
            case EXTEND -> {
                cycles.overhear(step, from.getId(), request.getExtend());
                reply.setConfirmation(promises.extend(step, request.getExtend()));
            }
            case WITHDRAW -> reply.setWithdrawal(promises.withdraw(step, request.getWithdraw()));
            case REPORT ->
                cycles.reported(step, from.getId(), request.getReport()).ifPresent(reply::setReceipt);
            case PASS -> {
                if (request.getPass().getRelease().getNode().equals(from.getId())) {
                    jobs.passed(request.getPass());
                }
            }
            case DISAGREEMENT ->
                digests.hear(
                        step,
                        from,
                        request.getDisagreement().getAppliedIndex(),
                        request.getDisagreement().getDigest());
            case KIND_NOT_SET -> {}
        }
        return reply.build();
    }

    private void hear(Step step, Peer from, PeerReply reply) {
        route.hear(reply, step.now);
        lag.hear(reply);
        digests.hear(step, from, reply.getAppliedIndex(), reply.getDigest());
        switch (reply.getKindCase()) {
            case CONFIRMATION -> {
                if (session != null) {
                    session.hear(step, from, reply.getProcess(), reply.getConfirmation());
                }
            }
            case WITHDRAWAL -> expiry.hear(step, from, reply.getWithdrawal());
            case RECEIPT -> sampling.hear(step, from, reply.getReceipt());
            case KIND_NOT_SET -> {}
        }
    }

    private void report(Step step, Report report) {
        if (leadsRaft()) {
            cycles.reported(step, self.id(), report).ifPresent(receipt -> sampling.hear(step, self.peer(), receipt));
        } else {
            raftLeader(step)
                    .ifPresent(leader -> actions.send(
                            leader, PeerRequest.newBuilder().setReport(report).build()));
        }
    }

    /** Sends the step's commands to the Raft leader, in parts that fit an entry. */
    private void propose(Step step) {
        Iterator<Command> commands = step.commands().iterator();
        while (commands.hasNext()) {
            Proposal.Builder part = Proposal.newBuilder().setMayWait(!step.isUrgent());
            for (int bytes = 0; commands.hasNext() && bytes < PROPOSAL_BYTES; ) {
                Command command = commands.next();
                part.addCommands(command);
                bytes += command.getSerializedSize();
            }
            Proposal proposal = part.build();
            Consumer<Boolean> committed = route.sending(step.now);

            if (leadsRaft()) {
                writer.submit(proposal, outcomes -> committed.accept(outcomes.isPresent()));
            } else {
                raftLeader(step)
                        .ifPresentOrElse(
                                leader -> actions.forward(leader, proposal, committed), () -> committed.accept(false));
            }
        }
    }

    private boolean leadsRaft() {
        return route.leadsTo(self.id());
    }

    private Optional<Peer> raftLeader(Step step) {
        return route.leader().flatMap(step.view::member).map(ClusterView.Member::peer);
    }

    /** A closing node tries briefly to say so, and to spare the others a Raft election. */
    private boolean isReadyToClose(Step step) {
        if (givenUpNanos == null) {
            givenUpNanos = step.now;
        }
        long patienceNanos = givenUpNanos + self.timing().leaseNanos() / 2;
        step.wakeAt(patienceNanos);
        boolean alone =
                !route.isOpen() || step.lacksMajority() || step.view.members().size() <= 1;
        return alone || (candidacy.isDeclared() && !step.raft.leading()) || step.isPast(patienceNanos);
    }
}
