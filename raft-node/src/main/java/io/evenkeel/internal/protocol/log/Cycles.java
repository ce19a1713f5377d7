package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Extend;
import io.evenkeel.proto.internal.Receipt;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.placement.Lookahead;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Raft leader sorts samples into cycles. Those on which nothing can turn wait for an entry that is written anyway.
 * A new Raft leader makes the cycles that its predecessor held again, from the samples that their senders kept.
 */
public final class Cycles {
    /** The most cycles that are made up for after an outage. */
    static final int MAX_BACKLOG = 120;

    private static final int MAX_WAITING = 25;
    private static final int MAX_WAITING_BYTES = 16 * 1024;

    private record Ended(Cycle cycle, long nanos) {}

    private record Overheard(String node, Report report, long nanos) {}

    private final List<Ended> waiting = new ArrayList<>();
    private SampleInbox inbox = new SampleInbox();
    private long term = -1;
    private long loggedCycle = -1;
    private long loggedEndNanos;
    private long lastEndNanos;
    private long skippedNanos;
    private @Nullable Lookahead lookahead;
    private long lookaheadIndex;
    private int lookedAt;
    private boolean urgent;
    private @Nullable Overheard overheard;

    /** Every node keeps the beat of the logged cycles, since any may be the next Raft leader. */
    public void observe(Step step) {
        if (loggedCycle != step.view.cycle() || (loggedCycle == 0 && !step.raft.leading())) {
            loggedCycle = step.view.cycle();
            loggedEndNanos = step.now - Timing.nanos(step.view.cycleAgeMillis());
        }
        if (term != step.raft.term()) {
            term = step.raft.term();
            inbox = new SampleInbox();
            restart();
        } else if (!step.raft.leading()) {
            restart();
        }
        waiting.removeIf(ended -> ended.cycle().getNumber() <= loggedCycle);
    }

    /** Empty unless this node is the Raft leader, or is about to be, and the samples may go into the log. */
    public Optional<Receipt> reported(Step step, String node, Report report) {
        if (!step.self.id().equals(step.raft.leader())
                || Versions.unknownIn(report, step.view.version()).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Receipt.newBuilder()
                .setSerial(inbox.add(node, report, step.view.members().size(), step.now))
                .setCycleAgeMicros(Math.floorMod(step.now - lastEndNanos, cycleNanos(step)) / 1_000)
                .build());
    }

    /** Keeps the Raft leader's own samples, in case it dies before it has logged them. */
    public void overhear(Step step, String node, Extend extend) {
        if (extend.hasUnlogged()) {
            overheard = new Overheard(node, extend.getUnlogged(), step.now);
        } else if (overheard != null && overheard.node().equals(node)) {
            overheard = null;
        }
    }

    /** Reports those samples in the name of a predecessor that does not answer. */
    void inherit(Step step) {
        if (overheard != null
                && !step.seemsLive(overheard.node())
                && Versions.unknownIn(overheard.report(), step.view.version()).isEmpty()) {
            inbox.add(overheard.node(), overheard.report(), step.view.members().size(), overheard.nanos());
            overheard = null;
        }
    }

    boolean hasHeardFrom(ClusterView.Member member) {
        return inbox.hasHeardFrom(member);
    }

    /** Ends the cycles whose time has come. */
    void advance(Step step) {
        long cycleNanos = cycleNanos(step);
        long lostNanos = Math.max(0, (step.now - lastEndNanos) / cycleNanos - MAX_BACKLOG) * cycleNanos;
        lastEndNanos += lostNanos;
        skippedNanos += lostNanos;
        boolean periodic = !step.view.settings().get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE);
        while (step.isPast(lastEndNanos + cycleNanos) && waiting.size() < MAX_BACKLOG) {
            lastEndNanos += cycleNanos;
            // Samples are taken late in their cycle, so for those that are made up for the line is drawn after its end.
            List<Sample> samples = inbox.takeUntil(lastEndNanos + cycleNanos / 10, step.view);
            if (periodic && samples.isEmpty() && step.isPast(lastEndNanos + cycleNanos)) {
                // This node was paused or down. That is no reason to take every member for silent.
                skippedNanos += cycleNanos;
            } else {
                end(samples, skippedNanos + cycleNanos);
            }
        }
        step.wakeAt(lastEndNanos + cycleNanos);
    }

    /** Whether the cycles that wait are reason enough for an entry. */
    boolean areUrgent(Step step) {
        if (waiting.isEmpty()) {
            return false;
        }
        if (lookahead == null || lookaheadIndex != step.view.index()) {
            lookahead = new Lookahead(step.view.lookahead());
            lookaheadIndex = step.view.index();
            lookedAt = 0;
            urgent = false;
        }
        for (; lookedAt < waiting.size() && !urgent; lookedAt++) {
            Cycle cycle = waiting.get(lookedAt).cycle();
            urgent = lookahead.isUrgentAfter(cycle)
                    || lookedAt + 1 >= Math.min(MAX_WAITING, MAX_WAITING_BYTES / cycle.getSerializedSize());
        }
        return urgent;
    }

    /** They are kept until the replica has them. */
    List<Command> commands(Step step) {
        return waiting.stream()
                .map(ended -> Command.newBuilder()
                        .setCycle(ended.cycle().toBuilder().setAgeMillis((step.now - ended.nanos()) / 1_000_000))
                        .build())
                .toList();
    }

    private void end(List<Sample> samples, long elapsedNanos) {
        Cycle cycle = Cycle.newBuilder()
                .setNumber(loggedCycle + waiting.size() + 1)
                .setElapsedMillis(elapsedNanos / 1_000_000)
                .addAllSamples(samples)
                .build();
        waiting.add(new Ended(cycle, lastEndNanos));
        skippedNanos = 0;
    }

    private void restart() {
        waiting.clear();
        lookahead = null;
        lastEndNanos = loggedEndNanos;
        skippedNanos = 0;
    }

    private static long cycleNanos(Step step) {
        return step.view.settings().get(PolicySettings.CYCLE).toNanos();
    }
}
