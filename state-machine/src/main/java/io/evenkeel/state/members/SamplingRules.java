package io.evenkeel.state.members;

import io.evenkeel.proto.internal.CycleOrBuilder;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;

/**
 * The settings that every cycle needs, parsed once.
 *
 * @param standsMillis how long a load stands without being repeated; negative if it must come every cycle
 */
public record SamplingRules(long cycleMillis, long window, long warmUp, long standsMillis, long backOffMillis) {

    public static SamplingRules of(Settings settings) {
        long cycleMillis = settings.get(PolicySettings.CYCLE).toMillis();
        boolean onChange = settings.get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE);
        // A report sent as the guard period ends reaches the log in the cycle after.
        long standsMillis = settings.get(PolicySettings.GUARD_PERIOD).toMillis() + cycleMillis * 3 / 2;
        return new SamplingRules(
                cycleMillis,
                settings.get(PolicySettings.WINDOW),
                settings.get(PolicySettings.WARM_UP),
                onChange ? standsMillis : -1,
                settings.get(PolicySettings.BACK_OFF).toMillis());
    }

    public long elapsedMillis(CycleOrBuilder cycle) {
        return Math.max(0, Math.min(cycle.getElapsedMillis(), Math.max(60_000, 2 * cycleMillis)));
    }

    public boolean isSilence(long missedCycles) {
        return 2 * missedCycles > window;
    }
}
