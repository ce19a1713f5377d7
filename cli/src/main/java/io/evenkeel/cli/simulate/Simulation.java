package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.trace.TraceReader;
import io.evenkeel.cli.trace.TraceRow;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over a trace, which feeds each row to every policy under test. */
final class Simulation implements Closeable {

    private final TraceReader trace;

    private final @Nullable Double leaderCost;
    private final Consumer<String> notes;
    private final List<PolicyReplay> runs = new ArrayList<>();
    private final DownsampledTrace downsampled = new DownsampledTrace();
    private final Gaps gaps;
    private Settings settings = PolicySettings.defaults();

    Simulation(TraceReader trace, @Nullable Double leaderCost, Consumer<String> notes) {
        this.trace = trace;

        this.leaderCost = leaderCost;
        this.notes = notes;
        this.gaps = new Gaps(trace.nodes());
    }

    void run(ReplaySettings given, boolean everyPolicy, boolean plotting, Progress progress) throws IOException {
        TraceRow first = Objects.requireNonNull(trace.next(), "the reader refuses a trace with no rows");
        settings = given.begin(first);
        for (String policy : everyPolicy ? PolicySettings.POLICIES : List.of(settings.get(PolicySettings.NAME))) {
            runs.add(new PolicyReplay(trace.nodes(), settings.with(Map.of(PolicySettings.NAME.key(), policy))));
        }
        if (leaderCost != null && trace.hasLeaderCost()) {
            notes.accept("the trace has a leader_cost column, so --leader-cost only fills its empty cells");
        }
        long number = 0;
        for (TraceRow row = first; row != null; row = trace.next()) {
            given.noteChanges(row, number);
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
        given.noteTimes(trace.order());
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
                : Formats.figure(Objects.requireNonNullElse(leaderCost, 0.0));
        return "Settings: " + (changed.isEmpty() ? "the defaults" : Formats.assignments(changed)) + ". Leading adds "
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
}
