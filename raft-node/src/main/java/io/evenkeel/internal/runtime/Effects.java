package io.evenkeel.internal.runtime;

import io.evenkeel.Leadership;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries out what the core decides. Every result goes back through the mailbox; other threads only read the turn. */
@SuppressWarnings("FutureReturnValueIgnored") // The core repeats whatever does not take effect.
final class Effects implements Actions {
    private final Mailbox mailbox;
    private final RaftMember raft;
    private final RaftLeaderRoute route;
    private final Links links;
    private final Sampler sampler;
    private final Application application;
    private final NodeMetrics metrics;
    private final EventLog eventLog;
    private final Duration lease;
    private @Nullable Lease held;
    private Application.@Nullable Work work;
    private volatile @Nullable LeaseHandle handle;

    Effects(NodeParts parts, Application application, EventLog eventLog) {
        this.mailbox = parts.mailbox;
        this.raft = parts.raft;
        this.route = parts.route;
        this.links = parts.links;
        this.sampler = parts.sampler;
        this.metrics = parts.metrics;
        this.lease = parts.config.failoverTimeout();
        this.application = application;
        this.eventLog = eventLog;
    }

    @Nullable
    Lease lease() {
        return held;
    }

    Optional<Leadership> leadership() {
        return Optional.<Leadership>ofNullable(handle).filter(Leadership::isValid);
    }

    @Override
    public void propose(long number, Entry entry) {
        long sentNanos = System.nanoTime();
        route.propose(entry).whenComplete((outcomes, failure) -> {
            if (failure == null) {
                metrics.commitTook(System.nanoTime() - sentNanos);
            }
            mailbox.post(core -> core.proposalEnded(number, failure == null));
        });
    }

    @Override
    public void offer(String successor, Release release) {
        member(successor)
                .ifPresent(peer ->
                        Replies.<Done>of(answer -> links.calling(peer, lease).offer(release, answer)));
    }

    @Override
    public void transferRaftLeadership(String target) {
        member(target).ifPresent(raft.requests()::transferTo);
    }

    @Override
    public void giveUpRaftLeadership() {
        raft.requests().stepDown();
    }

    @Override
    public void takeSample(Duration patience) {
        sampler.read(patience, sample -> mailbox.post(core -> core.sampled(sample)));
    }

    @Override
    public void report(Sample sample) {
        route.report(sample, mailbox::report);
    }

    @Override
    public void elected(Lease won) {
        LeaseHandle begun = new LeaseHandle(won, mailbox::post);
        held = won;
        handle = begun;
        work = application.begin(begun);
    }

    @Override
    public void drain(long token, Departure departure) {
        eventLog.draining(departure);
        Objects.requireNonNull(work).drain().thenRun(() -> mailbox.post(core -> core.drained(token)));
    }

    @Override
    public void revoked(long token, Ending ending) {
        Objects.requireNonNull(work).revoke().thenRun(() -> mailbox.post(core -> core.stopped(token)));
        work = null;
        eventLog.revoked(ending);
    }

    /** Ends the turn, if there is one, without the core. */
    void abort() {
        if (held != null) {
            held.end();
        }
        if (work != null) {
            work.revoke();
            work = null;
        }
    }

    private Optional<Peer> member(String id) {
        return raft.members().stream().filter(peer -> peer.getId().equals(id)).findFirst();
    }
}
