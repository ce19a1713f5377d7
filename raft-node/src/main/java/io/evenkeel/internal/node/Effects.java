package io.evenkeel.internal.node;

import io.evenkeel.Leadership;
import io.evenkeel.internal.app.Application;
import io.evenkeel.internal.app.Tenure;
import io.evenkeel.internal.core.Actions;
import io.evenkeel.internal.core.Departure;
import io.evenkeel.internal.core.Lease;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.net.Replies;
import io.evenkeel.internal.peer.Links;
import io.evenkeel.internal.raft.RaftMember;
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
    private final Journal journal;
    private final Duration lease;
    private @Nullable Lease held;
    private Application.@Nullable Duty duty;
    private volatile @Nullable Tenure tenure;

    Effects(NodeParts parts, Application application, Journal journal) {
        this.mailbox = parts.mailbox;
        this.raft = parts.raft;
        this.route = parts.route;
        this.links = parts.links;
        this.sampler = parts.sampler;
        this.metrics = parts.metrics;
        this.lease = parts.config.failoverTimeout();
        this.application = application;
        this.journal = journal;
    }

    @Nullable
    Lease lease() {
        return held;
    }

    Optional<Leadership> leadership() {
        return Optional.<Leadership>ofNullable(tenure).filter(Leadership::isValid);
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
        Tenure begun = new Tenure(won, mailbox::post);
        held = won;
        tenure = begun;
        duty = application.begin(begun);
    }

    @Override
    public void drain(long token, Departure departure) {
        journal.draining(departure);
        Objects.requireNonNull(duty).drain().thenRun(() -> mailbox.post(core -> core.drained(token)));
    }

    @Override
    public void revoked(long token, Ending ending) {
        Objects.requireNonNull(duty).revoke().thenRun(() -> mailbox.post(core -> core.stopped(token)));
        duty = null;
        journal.revoked(ending);
    }

    /** Ends the turn, if there is one, without the core. */
    void abort() {
        if (held != null) {
            held.end();
        }
        if (duty != null) {
            duty.revoke();
            duty = null;
        }
    }

    private Optional<Peer> member(String id) {
        return raft.members().stream().filter(peer -> peer.getId().equals(id)).findFirst();
    }
}
