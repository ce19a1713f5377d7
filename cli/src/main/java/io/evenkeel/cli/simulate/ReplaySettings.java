package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.trace.RowOrder;
import io.evenkeel.cli.trace.SettingsTimeline;
import io.evenkeel.cli.trace.TraceRow;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Durations;
import io.evenkeel.state.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** The settings that a replay runs under, with notes on where the trace does not fit them. */
final class ReplaySettings {
    private static final double SPACING_TOLERANCE = 0.25;

    private final SettingsTimeline recorded;
    private final Map<String, String> overrides;
    private final Consumer<String> notes;
    private Settings settings = PolicySettings.defaults();

    ReplaySettings(SettingsTimeline recorded, Map<String, String> overrides, Consumer<String> notes) {
        this.recorded = recorded;
        this.overrides = overrides;
        this.notes = notes;
    }

    /** Those that were in force at the first row, with the overrides. */
    Settings begin(TraceRow first) {
        Map<String, String> inForce = recorded.takeUpTo(first.time());
        if (inForce.isEmpty() && !recorded.isEmpty()) {
            throw new IllegalArgumentException("--settings: they begin after the trace does, at "
                    + first.time().text() + "; were they recorded with it?");
        }
        settings = PolicySettings.defaults().with(inForce).with(overrides);
        return settings;
    }

    void noteChanges(TraceRow row, long number) {
        Map<String, String> changes = recorded.takeUpTo(row.time());
        if (!changes.isEmpty()) {
            notes.accept("at row " + number + " the cluster changed to " + Formats.assignments(changes)
                    + "; the replay keeps the settings of row 0");
        }
    }

    /** Once the trace has been read to its end. */
    void noteTimes(RowOrder times) {
        Duration cycle = settings.get(PolicySettings.CYCLE);
        times.meanStepSeconds().ifPresent(seconds -> {
            Duration step = rounded(seconds);
            if (!step.isZero() && Math.abs(seconds * 1_000 / cycle.toMillis() - 1) > SPACING_TOLERANCE) {
                notes.accept(
                        "rows are about " + Durations.format(step) + " apart, and each was replayed as one cycle of "
                                + Durations.format(cycle) + "; --set policy.cycle changes that");
            }
        });
        times.longestJump()
                .ifPresent(jump -> notes.accept("the trace has no rows for " + Durations.format(rounded(jump.seconds()))
                        + " before " + jump.end() + ", its longest jump; time without rows is not replayed or scored"));
    }

    private static Duration rounded(double seconds) {
        return Duration.ofMillis(seconds < 2 ? Math.round(seconds * 100) * 10 : Math.round(seconds) * 1_000);
    }
}
