package io.evenkeel.state;

import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;

/**
 * The settings that every cycle needs, parsed once.
 *
 * @param standsMillis how long a load stands without being repeated; negative if it must come every cycle
 */
record SamplingRules(long window, long warmUp, long standsMillis, long maxElapsedMillis, long backOffMillis) {

    static SamplingRules of(Settings settings) {
        long cycleMillis = settings.get(PolicySettings.CYCLE).toMillis();
        boolean onChange = settings.get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE);
        // A report sent as the guard period ends reaches the log in the cycle after.
        long standsMillis = settings.get(PolicySettings.GUARD_PERIOD).toMillis() + cycleMillis * 3 / 2;
        return new SamplingRules(
                settings.get(PolicySettings.WINDOW),
                settings.get(PolicySettings.WARM_UP),
                onChange ? standsMillis : -1,
                Math.max(60_000, 2 * cycleMillis),
                settings.get(PolicySettings.BACK_OFF).toMillis());
    }

    boolean isSilence(long missedCycles) {
        return 2 * missedCycles > window;
    }
}
