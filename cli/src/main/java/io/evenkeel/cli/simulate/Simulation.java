package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Words;
import io.evenkeel.cli.trace.SettingsTimeline;
import io.evenkeel.cli.trace.TraceReader;
import io.evenkeel.cli.trace.TraceRow;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Durations;
import io.evenkeel.state.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over a trace, which feeds each row to every policy under test. */
final class Simulation implements Closeable {
    private static final double SPACING_TOLERANCE = 0.25;

    private final TraceReader trace;
    private final SettingsTimeline recorded;
    private final @Nullable Double leaderCost;
    private final Consumer<String> notes;
    private final List<PolicyReplay> runs = new ArrayList<>();
    private final DownsampledTrace downsampled = new DownsampledTrace();
    private final Gaps gaps;
    private Settings settings = PolicySettings.defaults();

    Simulation(TraceReader trace, SettingsTimeline recorded, @Nullable Double leaderCost, Consumer<String> notes) {
        this.trace = trace;
        this.recorded = recorded;
        this.leaderCost = leaderCost;
        this.notes = notes;
        this.gaps = new Gaps(trace.nodes());
    }

    void run(Map<String, String> overrides, boolean everyPolicy, boolean plotting, Progress progress)
            throws IOException {
        TraceRow first = Objects.requireNonNull(trace.next(), "the reader refuses a trace with no rows");
        settings = settingsAt(first).with(overrides);
        for (String policy : everyPolicy ? policies() : List.of(settings.get(PolicySettings.NAME))) {
            runs.add(new PolicyReplay(trace.nodes(), settings.with(Map.of(PolicySettings.NAME.key(), policy))));
        }
        if (leaderCost != null && trace.hasLeaderCost()) {
            notes.accept("the trace has a leader_cost column, so --leader-cost only fills its empty cells");
        }
        long number = 0;
        for (TraceRow row = first; row != null; row = trace.next()) {
            noteChanges(row, number);
            gaps.add(row.loads());
            double cost =
                    Double.isNaN(row.leaderCost()) ? Objects.requireNonNullElse(leaderCost, 0.0) : row.leaderCost();
            if (plotting) {
                downsampled.add(
                        row, cost, runs.stream().mapToInt(PolicyReplay::leader).toArray());
            }
            for (PolicyReplay run : runs) {
                run.replay(row, cost);
            }
            progress.reached(++number);
        }
        noteSpacing(settings.get(PolicySettings.CYCLE));
        trace.longestJump()
                .ifPresent(jump -> notes.accept("the trace has no rows for " + Durations.format(rounded(jump.seconds()))
                        + " before " + jump.end() + ", its longest jump; time without rows is not replayed or scored"));
    }

    Gaps gaps() {
        return gaps;
    }

    /** The settings and the cost of leading that the result rests on, in sentences. */
    String assumptions() {
        Map<String, String> changed = new HashMap<>(settings.given());
        changed.remove(PolicySettings.NAME.key());
        String cost = trace.hasLeaderCost()
                ? "what the trace's leader_cost says"
                : Words.figure(Objects.requireNonNullElse(leaderCost, 0.0));
        return "Settings: " + (changed.isEmpty() ? "the defaults" : Words.assignments(changed)) + ". Leading adds "
                + cost + ".";
    }

    List<PolicyReplay> runs() {
        return runs;
    }

    List<String> nodes() {
        return trace.nodes();
    }

    DownsampledTrace downsampled() {
        return downsampled;
    }

    @Override
    public void close() throws IOException {
        for (PolicyReplay run : runs) {
            run.transfers().close();
        }
    }

    private static List<String> policies() {
        return List.of(PolicySettings.NAME.range().split(", "));
    }

    private Settings settingsAt(TraceRow first) {
        Map<String, String> inForce = recorded.takeUpTo(first.time());
        if (inForce.isEmpty() && !recorded.isEmpty()) {
            throw new IllegalArgumentException("--settings: they begin after the trace does, at "
                    + first.time().text() + "; were they recorded with it?");
        }
        return PolicySettings.defaults().with(inForce);
    }

    private void noteChanges(TraceRow row, long number) {
        Map<String, String> changes = recorded.takeUpTo(row.time());
        if (!changes.isEmpty()) {
            notes.accept("at row " + number + " the cluster changed to " + Words.assignments(changes)
                    + "; the replay keeps the settings of row 0");
        }
    }

    private static Duration rounded(double seconds) {
        return Duration.ofMillis(seconds < 2 ? Math.round(seconds * 100) * 10 : Math.round(seconds) * 1_000);
    }

    private void noteSpacing(Duration cycle) {
        trace.meanStepSeconds().ifPresent(seconds -> {
            Duration step = rounded(seconds);
            if (!step.isZero() && Math.abs(seconds * 1_000 / cycle.toMillis() - 1) > SPACING_TOLERANCE) {
                notes.accept(
                        "rows are about " + Durations.format(step) + " apart, and each was replayed as one cycle of "
                                + Durations.format(cycle) + "; --set policy.cycle changes that");
            }
        });
    }
}
