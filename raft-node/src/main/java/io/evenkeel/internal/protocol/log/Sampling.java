package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.AgedSample;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Receipt;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.placement.CostRule;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.ReportRule;
import io.evenkeel.state.settings.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the load once in each cycle, at a jittered moment, and reports it to the Raft leader. That may hold a sample
 * for a whole round and then die, so each is kept until this node's replica has it.
 */
public final class Sampling {
    /** All that are kept may have to go in one report. Beyond this they carry no more costs. */
    private static final int MAX_KEPT_BYTES = 16 * 1024;
    /** Shares of a cycle. A sample taken after the latest has too little time to arrive. */
    private static final double EARLIEST = 0.15;

    private static final double LATEST = 0.85;

    /** The kernel times starvation by a clock of its own. */
    private static final long SLACK_MILLIS = 50;

    /** Three periods of a usual quota: more than a hiccup, and early enough to ask for grace. */
    private static final long TELLING_MILLIS = 300;

    private static final int LEASES_TO_RECOVER = 2;

    private record Kept(Sample sample, Sample withoutCosts, long takenNanos) {}

    private final RandomGenerator random;
    private final Deque<Kept> kept = new ArrayDeque<>();
    private final ReportRule rule = new ReportRule();
    private final CostRule costs = new CostRule();
    private @Nullable Sample fresh;
    private @Nullable Long readNanos;
    /** When some cycle began. Any time will do until the Raft leader has said. */
    private long beatNanos;

    /** While this node is starved, when it will have been so for long enough to be relieved. */
    private @Nullable Long reliefNanos;

    private @Nullable Long starvedNanos;
    private double phase;
    private long route = -1;
    private long serial;
    private long acknowledged;

    public Sampling(RandomGenerator random) {
        this.random = random;
    }

    public void hear(Step step, Peer from, Receipt receipt) {
        if (step.route.leadsTo(from.getId())) {
            acknowledged = receipt.getSerial();
            beatNanos = step.now - receipt.getCycleAgeMicros() * 1_000;
        }
    }

    /** Returns what to send to the Raft leader now. A new one is told even that there is nothing. */
    public Optional<Report> step(Step step) {
        Settings settings = step.view.settings();
        long cycleNanos = settings.get(PolicySettings.CYCLE).toNanos();
        boolean sampled = keepFresh(step, settings, cycleNanos);
        read(step, cycleNanos, settings.get(PolicySettings.JITTER));
        forgetApplied(step);
        boolean newLeader = step.route.leader().flatMap(step.view::member).isPresent() && route != step.route.changes();
        if (newLeader) {
            route = step.route.changes();
            acknowledged = 0;
        }
        if (!newLeader && !(sampled && acknowledged < serial)) {
            return Optional.empty();
        }
        return Optional.of(samplesAfter(acknowledged, step, true));
    }

    /** All that this node's replica does not have, less the costs of jobs that would not outlive it here. */
    public Report unlogged(Step step) {
        return samplesAfter(0, step, false);
    }

    private Report samplesAfter(long after, Step step, boolean withCosts) {
        Report.Builder report = Report.newBuilder().setProcess(step.self.process());
        for (Kept each : kept) {
            if (each.sample().getSerial() > after) {
                report.addSamples(AgedSample.newBuilder()
                        .setSample(withCosts ? each.sample() : each.withoutCosts())
                        .setAgeMillis((step.now - each.takenNanos()) / 1_000_000));
            }
        }
        return report.build();
    }

    /** Whether its CPU quota has lately starved this node. */
    public boolean isStarved(Step step) {
        return starvedNanos != null && !step.isPast(starvedNanos + LEASES_TO_RECOVER * step.timing.leaseNanos());
    }

    private boolean keepFresh(Step step, Settings settings, long cycleNanos) {
        Sample sample = fresh;
        fresh = null;
        if (sample == null) {
            return false;
        }
        costs.observe(sample.getJobCostsMap(), step.view.jobs());
        if (sample.hasLoad()) {
            long leftMillis = PolicySettings.starvationMillis(settings) - sample.getStarvedMillis() + SLACK_MILLIS;
            reliefNanos = sample.getStarvedMillis() > 0 ? step.now + leftMillis * 1_000_000 : null;
        }
        if (sample.getStarvedMillis() >= TELLING_MILLIS) {
            starvedNanos = step.now;
        }
        // The moment of sampling is jittered, so the guard period could otherwise be overstepped.
        long quietMillis = (settings.get(PolicySettings.GUARD_PERIOD).toNanos() - 2 * cycleNanos) / 1_000_000;
        if (rule.reports(
                settings, sample.hasLoad() ? sample.getLoad() : Double.NaN, step.now / 1_000_000, quietMillis)) {
            Sample bare = sample.toBuilder()
                    .clearNode()
                    .clearJobCosts()
                    .setSerial(++serial)
                    .build();
            Map<String, Double> changed = sample.hasLoad() ? changedCosts(step) : Map.of();
            kept.add(new Kept(
                    changed.isEmpty()
                            ? bare
                            : bare.toBuilder().putAllJobCosts(changed).build(),
                    bare,
                    step.now));
        }
        return true;
    }

    private Map<String, Double> changedCosts(Step step) {
        Map<String, Double> inFlight = new HashMap<>();
        int bytes = 0;
        for (Kept each : kept) {
            inFlight.putAll(each.sample().getJobCostsMap());
            bytes += each.sample().getSerializedSize();
        }
        int room = Math.min(
                MAX_KEPT_BYTES - bytes, CostRule.maxBytes(step.view.members().size()));
        return costs.changes(step.self.id(), step.view.jobs(), inFlight, room);
    }

    private void forgetApplied(Step step) {
        long applied = step.member(step.self.peer())
                .filter(member -> member.process() == step.self.process())
                .map(ClusterView.Member::sampleSerial)
                .orElse(0L);
        while (!kept.isEmpty()
                && (kept.getFirst().sample().getSerial() <= applied || kept.size() > Cycles.MAX_BACKLOG)) {
            kept.removeFirst();
        }
    }

    /** Slots follow the Raft leader's beat, so that each cycle gets one sample, not none or two. */
    private void read(Step step, long cycleNanos, double jitter) {
        long slot = slotAt(step.now, cycleNanos);
        if (readNanos != null) {
            slot = Step.later(slot, slotAt(readNanos, cycleNanos) + cycleNanos);
        }
        if (step.isPast(momentIn(slot, cycleNanos, jitter))) {
            step.actions.takeSample(Duration.ofNanos(cycleNanos / 2), sample -> fresh = sample);
            readNanos = step.now;
            phase = random.nextDouble();
            slot += cycleNanos;
        }
        step.wakeAt(momentIn(slot, cycleNanos, jitter));
    }

    private long slotAt(long nanos, long cycleNanos) {

        return nanos - Math.floorMod(nanos - beatNanos, cycleNanos);
    }

    /**
     * Late in the cycle, so that the verdict rests on fresh figures. A starved node is slow to report and a sample that
     * is early or late would cost it a whole cycle, so it reads as soon as it has starved for long enough.
     */
    private long momentIn(long slot, long cycleNanos, double jitter) {
        if (reliefNanos != null && reliefNanos - slot <= cycleNanos * LATEST) {
            return Step.later(reliefNanos, slot + (long) (cycleNanos * EARLIEST));
        }
        return slot + (long) (cycleNanos * (LATEST - jitter * phase));
    }
}
