package io.evenkeel.internal.runtime;

import io.evenkeel.internal.application.OfferedJobs;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.PeerStreams;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Carries out what the core decides. Every result goes back through the mailbox. */
@SuppressWarnings("FutureReturnValueIgnored") // The core repeats whatever does not take effect.
final class Effects implements Actions {
    private final Mailbox mailbox;
    private final RaftMember raft;
    private final Links links;
    private final PeerStreams peers;
    private final Sampler sampler;
    private final OfferedJobs jobs;
    private final NodeMetrics metrics;
    private final EventLog eventLog;
    private final Timing timing;
    private boolean hasLed;

    Effects(NodeParts parts, EventLog eventLog) {
        this.mailbox = parts.mailbox;
        this.raft = parts.raft;
        this.links = parts.network.links();
        this.peers = new PeerStreams(
                parts.network.links(),
                parts.timing.silenceNanos(),
                (peer, reply) -> parts.mailbox.post(core -> core.replied(peer, reply)));
        this.sampler = parts.sampler;
        this.metrics = parts.metrics;
        this.timing = parts.timing;
        this.jobs = parts.application.jobs;
        this.eventLog = eventLog;
    }

    boolean hasLed() {
        return hasLed;
    }

    @Override
    public void send(Peer to, PeerRequest request) {
        peers.send(to, request);
        if (request.hasExtend()) {
            raft.hastenHeartbeat(to);
        }
    }

    @Override
    public void forward(Peer raftLeader, Proposal proposal, Consumer<Boolean> committed) {
        Duration patience = Duration.ofNanos(timing.leaseNanos() + 2 * timing.roundLeadNanos());
        CompletableFuture<Outcomes> call =
                Replies.of(answer -> links.calling(raftLeader, patience).propose(proposal, answer));
        (proposal.getMayWait() ? call : timed(call))
                .whenComplete(
                        (outcomes, failure) -> mailbox.onCoreThread(committed).accept(failure == null));
    }

    @Override
    public void append(Entry entry, Consumer<Optional<List<Outcome>>> outcomes) {
        timed(raft.requests().append(entry))
                .whenComplete((all, failure) -> mailbox.onCoreThread(outcomes)
                        .accept(Optional.ofNullable(all).map(Outcomes::getOutcomesList)));
    }

    @Override
    public void transferRaftLeadership(String target) {
        raft.members().stream()
                .filter(peer -> peer.getId().equals(target))
                .findFirst()
                .ifPresent(raft.requests()::transferTo);
    }

    @Override
    public void giveUpRaftLeadership() {
        raft.requests().stepDown();
    }

    @Override
    public void damaged(String why) {
        mailbox.diverged(why);
    }

    @Override
    public void takeSample(Duration patience, Consumer<Sample> sample) {
        sampler.read(patience, mailbox.onCoreThread(sample));
    }

    @Override
    public void elected(Lease won) {
        hasLed = true;
        eventLog.elected(won);
        jobs.begin(won);
    }

    @Override
    public void drain(Lease lease, Departure departure, Runnable drained) {
        eventLog.draining(lease, departure);
        jobs.drain(lease).thenRun(() -> mailbox.post(core -> drained.run()));
    }

    @Override
    public void revoked(Lease lease, Ending ending, Runnable stopped) {
        jobs.revoke(lease).thenRun(() -> mailbox.post(core -> stopped.run()));
        eventLog.revoked(lease, ending);
    }

    private CompletableFuture<Outcomes> timed(CompletableFuture<Outcomes> commit) {
        long sentNanos = System.nanoTime();
        commit.thenRun(() -> metrics.commitTook(System.nanoTime() - sentNanos));
        return commit;
    }
}
