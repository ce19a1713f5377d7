package io.evenkeel.internal.runtime;

import io.evenkeel.EvenkeelException;
import io.evenkeel.Leadership;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.Core;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.Replica;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.status.NodeState;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The one thread that runs the core: deliver what has happened, step, publish, sleep until there is more to do. */
final class CoreLoop {
    private final NodeParts parts;
    private final Application application;
    private final EventLog eventLog;
    private final Effects effects;
    private final Core core;
    private final GcMonitor gc = new GcMonitor();
    private List<ClusterView.Member> members = List.of();

    CoreLoop(NodeParts parts, Application application) {
        NodeConfig config = parts.config;
        Profile profile = Profile.newBuilder()
                .setPriority(config.priority())
                .setNeverLead(config.neverLead())
                .setAppAddress(config.appAddress())
                .putAllSettings(config.replicated())
                .build();
        long process = new SecureRandom().nextLong();
        this.parts = parts;
        this.application = application;
        this.eventLog = new EventLog(config.id());
        this.effects = new Effects(parts, application, eventLog);
        this.core = new Core(
                new Self(parts.self, process, profile, config.minToken(), parts.timing),
                effects,
                new SplittableRandom(process));
    }

    Optional<Leadership> leadership() {
        return effects.leadership();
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
            parts.mailbox.failed("stopped on an internal error: " + e, e);
        } finally {
            effects.abort();
            String why = parts.mailbox.failure().map(Throwable::getMessage).orElse("closed");
            Replica last = parts.mailbox.latest().replica();
            Replica stale = Replica.loaded(last.view(), last.stampNanos());
            parts.view.publish(new NodeState(parts.self.getId(), parts.timing, stale, null, null, why));
        }
    }

    private boolean isRunning() {
        if (parts.raft.hasStopped()) {
            parts.mailbox.fail(
                    parts.raft.wasRemoved()
                            ? parts.admission.removed()
                            : new EvenkeelException(parts.self.getId() + " cannot go on: its Raft server has stopped"));
        }
        return !core.isClosed() && parts.mailbox.failure().isEmpty();
    }

    private long step() {
        parts.mailbox.deliverTo(core);
        core.veto(application.veto());
        core.expectPause(gc.expectedPauseNanos());
        Mailbox.Applied applied = parts.mailbox.latest();
        Replica replica = applied.replica();
        if (!replica.view().members().equals(members)) {
            members = replica.view().members();
            parts.book.declared(members.stream().map(ClusterView.Member::peer).toList());
        }
        RaftView raft = parts.raft.view();

        long now = System.nanoTime();
        long wakeNanos = core.step(now, System.currentTimeMillis(), replica, raft);

        String trouble = parts.admission.waiting().orElse(null);
        NodeState state =
                new NodeState(parts.self.getId(), parts.timing, replica, effects.lease(), applied.newsNanos(), trouble);
        parts.view.publish(state);
        eventLog.observe(state, now);
        eventLog.observeCommits(core.commitsSlowly());

        // Watchers hear at once when the known leader's lease runs out.
        long knownForNanos = state.leaderKnownForNanos(now);
        return knownForNanos > 0 && now + knownForNanos - wakeNanos < 0 ? now + knownForNanos : wakeNanos;
    }
}
