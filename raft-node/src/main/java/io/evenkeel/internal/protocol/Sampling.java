package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Reads the load once in each cycle, at a jittered moment, and reports what the cluster needs to hear. */
final class Sampling {
    private final RandomGenerator random;
    private @Nullable Long readNanos;
    private double phase;
    private long route = -1;
    private @Nullable Sample fresh;
    private @Nullable Sample reported;
    private long reportedNanos;

    Sampling(RandomGenerator random) {
        this.random = random;
    }

    void sampled(Sample sample) {
        fresh = sample;
    }

    void step(Step step) {
        Settings settings = step.view.settings();
        long cycleNanos = settings.get(PolicySettings.CYCLE).toNanos();
        read(step, cycleNanos, settings.get(PolicySettings.JITTER));
        if (!step.route.isOpen()) {
            return;
        }
        Sample sample = fresh;
        fresh = null;
        if (sample != null && isWorthReporting(step, sample, cycleNanos)) {
            reported = sample.toBuilder().setNode(step.self.id()).build();
            reportedNanos = step.now;
            step.actions.report(reported);
        } else if (route != step.route.changes()
                && reported != null
                && reportedNanos - step.replica.cycleNanos() > 0
                && step.now - reportedNanos < cycleNanos) {
            // The last Raft leader took this one with it.
            step.actions.report(reported);
        }
        route = step.route.changes();
    }

    /** Slots follow the beat of the cycles as they arrive, so that each cycle gets one sample, not none or two. */
    private void read(Step step, long cycleNanos, double jitter) {
        long slot = slotAt(step, step.now, cycleNanos);
        if (readNanos != null) {
            slot = Step.later(slot, slotAt(step, readNanos, cycleNanos) + cycleNanos);
        }
        if (step.reached(slot + offsetNanos(cycleNanos, jitter))) {
            step.actions.takeSample(Duration.ofNanos(cycleNanos / 2));
            readNanos = step.now;
            phase = random.nextDouble();
            step.reached(slot + cycleNanos + offsetNanos(cycleNanos, jitter));
        }
    }

    private static long slotAt(Step step, long nanos, long cycleNanos) {
        return nanos - Math.floorMod(nanos - step.replica.cycleNanos(), cycleNanos);
    }

    /** Late in the cycle, so that the verdict rests on fresh figures, but with time left to arrive. */
    private long offsetNanos(long cycleNanos, double jitter) {
        return (long) (cycleNanos * (0.85 - jitter * phase));
    }

    private boolean isWorthReporting(Step step, Sample sample, long cycleNanos) {
        Settings settings = step.view.settings();
        if (reported == null
                || !settings.get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE)
                || !sample.hasLoad()) {
            return true;
        }
        long guardNanos = settings.get(PolicySettings.GUARD_PERIOD).toNanos();
        // Measured against what the cluster holds, so that a lost report is made again.
        boolean unchanged = step.view.status().getMembersList().stream()
                .anyMatch(member -> member.getId().equals(step.self.id())
                        && member.hasSample()
                        && Math.abs(member.getSample() - sample.getLoad())
                                <= settings.get(PolicySettings.CHANGE_DELTA));
        return !unchanged || step.now - reportedNanos >= guardNanos - 2 * cycleNanos;
    }
}
