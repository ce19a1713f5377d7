package io.evenkeel.internal.runtime;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.internal.status.NodeState;
import io.evenkeel.internal.transport.CertificateWatch;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.members.Roster;
import io.evenkeel.state.version.Versions;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that runs the core: deliver what has happened, step, publish, sleep until there is more to do. Leases
 * depend on it, so it touches no disk and runs none of the host's code, not even its logger.
 */
final class CoreLoop {
    private final NodeParts parts;

    private final EventLog eventLog;
    private final Effects effects;
    private final Self self;
    private final Core core;
    private final GcMonitor gc = new GcMonitor();
    private ClusterView view = new ClusterState().view();
    private Roster roster = new Roster(0, List.of());
    private boolean ledRaft;
    private @Nullable Long contactNanos;
    private @Nullable Long storageFailedNanos;

    CoreLoop(NodeParts parts) {
        NodeConfig config = parts.config;
        Profile.Builder profile = Profile.newBuilder()
                .setPriority(config.priority())
                .setNeverLead(config.neverLead())
                .setAppAddress(config.appAddress())
                .setMinToken(config.minToken())
                .setOldestVersion(Versions.OLDEST)
                .setNewestVersion(Versions.CURRENT)
                .putAllSettings(config.replicated());
        this.parts = parts;

        this.eventLog = new EventLog(config.id(), parts.threads.log());
        this.effects = new Effects(parts, eventLog);
        this.self = Self.of(parts.self, new SecureRandom().nextLong() | 1, profile, parts.timing);
        this.core = new Core(self, effects, new SplittableRandom(self.process()));
    }

    /** Returns when the node has handed over, has failed or is interrupted. No lease outlives it. */
    void run() {
        try {
            while (isRunning()) {
                long wakeNanos = step();
                if (!core.isClosed()) {
                    parts.mailbox.awaitUntil(wakeNanos);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            parts.mailbox.internalError(e);
        } finally {
            parts.mailbox.close();
            parts.application.jobs.abort();
            parts.view.publish(NodeState.idle(
                    self.id(), parts.timing, parts.mailbox.view(), failure().orElse("closed")));
        }
    }

    private boolean isRunning() {
        if (parts.raft.hasStopped() && parts.mailbox.failure().isEmpty()) {
            parts.mailbox.failed("cannot go on: its Raft server has stopped", null);
        }
        return !core.isClosed()
                && parts.mailbox.failure().map(this::isHandingOverAfter).orElse(true);
    }

    /** A node whose disk has failed keeps its lease through its witnesses, for as long as a hand-over takes. */
    private boolean isHandingOverAfter(Mailbox.Failure failure) {
        if (!failure.ofStorage() || !effects.hasLed()) {
            return false;
        }
        if (storageFailedNanos == null) {
            storageFailedNanos = System.nanoTime();
            core.close(Departure.because(
                    Reasons.STORAGE_FAILED, String.valueOf(failure.cause().getMessage())));
            parts.threads.start("leave-raft", parts::closeRaft);
        }
        return System.nanoTime() - storageFailedNanos < parts.timing.closeNanos();
    }

    private long step() {
        parts.mailbox.deliverTo(core);
        core.expectPause(gc.expectedPauseNanos());
        parts.raft.continueImport();
        // Raft first: a node that it calls the leader has applied all earlier entries.
        boolean admitted = parts.membership.wasAdmitted();
        RaftView raft = admitted && storageFailedNanos == null ? parts.raft.view() : RaftView.following(0, null);
        ClusterView newest = parts.mailbox.view();
        // The core never goes back: not to another cluster, nor to the snapshot of a Raft server that starts afresh.
        if (admitted && newest.index() >= view.index()) {
            view = newest;
        }
        if (raft.leading() != ledRaft || view.roster().number() != roster.number()) {
            ledRaft = raft.leading();
            parts.membership.wake();
        }
        if (view.roster().number() != roster.number()) {
            roster = view.roster();
            parts.network
                    .book()
                    .declared(view.members().stream()
                            .map(ClusterView.Member::peer)
                            .toList());
        }
        parts.application.step(core, view);
        long now = System.nanoTime();
        long wakeNanos = core.step(now, view, raft);

        NodeState state = show(now, view, raft);
        parts.view.publish(state);
        eventLog.observe(state, core.hasStalled(now), now);
        // Watchers hear at once when a known leader's lease runs out.
        return state.nextLapseNanos(now, wakeNanos);
    }

    private NodeState show(long now, ClusterView view, RaftView raft) {
        // Until the log names this process it is no witness, so a rolling restart must not go on to the next node.
        if (view.member(self.id())
                .filter(member -> member.process() == self.process())
                .isPresent()) {
            parts.raft
                    .upToDateNanos(raft, now)
                    .ifPresent(nanos -> contactNanos = contactNanos == null ? nanos : Step.later(contactNanos, nanos));
        }
        String trouble = failure()
                .or(() -> parts.network.certificates().flatMap(CertificateWatch::problem))
                .or(parts.membership::waiting)
                .orElse(core.hasStalled(now) ? ReplicaLag.CAUSE : null);
        return new NodeState(
                self.id(),
                parts.timing,
                view,
                parts.application.jobs.leases(),
                core.jobs().defaultToken(),
                core.sightings(),
                contactNanos,
                trouble,
                core.warning(now).orElse(null));
    }

    private Optional<String> failure() {
        return parts.mailbox.failure().map(failure -> failure.cause().getMessage());
    }
}
