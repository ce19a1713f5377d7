package io.evenkeel.state.policy;

import io.evenkeel.state.settings.Settings;

/** Decides which of one node's samples are reported: all of them, or under on-change only news. */
public final class ReportRule {
    private double reported = Double.NaN;
    private long reportedMillis;

    /**
     * Whether this sample is to be reported.
     *
     * @param load NaN for a missing sample, which is always reported
     * @param quietMillis how long a load may go without being repeated
     */
    public boolean reports(Settings settings, double load, long nowMillis, long quietMillis) {
        long sinceMillis = nowMillis - reportedMillis;
        if (Math.abs(load - reported) <= settings.get(PolicySettings.CHANGE_DELTA)
                && sinceMillis >= 0
                && sinceMillis < quietMillis
                && settings.get(PolicySettings.TRIGGER).equals(PolicySettings.ON_CHANGE)) {
            return false;
        }
        reported = load;
        reportedMillis = nowMillis;
        return true;
    }
}
