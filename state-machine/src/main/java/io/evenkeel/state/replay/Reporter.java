package io.evenkeel.state.replay;

import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;

/** Stands in for one node's reporting: every cycle, or under on-change only when there is news. */
final class Reporter {
    private final String id;
    private final boolean onChange;
    private final double changeDelta;
    private final long guardMillis;
    private double reported = Double.NaN;
    private long quietMillis;

    Reporter(String id, Settings settings) {
        this.id = id;
        onChange = settings.get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE);
        changeDelta = settings.get(PolicySettings.CHANGE_DELTA);
        guardMillis = settings.get(PolicySettings.GUARD_PERIOD).toMillis();
    }

    void report(double load, Cycle.Builder cycle) {
        quietMillis += cycle.getElapsedMillis();
        if (onChange && Math.abs(load - reported) <= changeDelta && quietMillis < guardMillis) {
            return;
        }
        reported = load;
        quietMillis = 0;
        Sample.Builder sample = Sample.newBuilder().setNode(id);
        cycle.addSamples(Double.isNaN(load) ? sample : sample.setLoad(load));
    }
}
