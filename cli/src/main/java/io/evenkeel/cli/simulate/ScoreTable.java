package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.state.replay.Result;
import java.util.ArrayList;
import java.util.List;

/** Each policy's score above the two yardsticks, as cells for the terminal and for the page. */
record ScoreTable(List<String> headings, List<List<String>> rows, List<String> footnotes) {
    static ScoreTable of(Simulation simulation) {
        Result first = simulation.runs().get(0).result();
        double optimum = first.optimalCost();
        boolean gapsCost = first.neverMovingGapCost() > 0
                || simulation.runs().stream().anyMatch(run -> run.result().gapCost() > 0);
        int width = gapsCost ? 5 : 4;
        List<List<String>> rows = new ArrayList<>();
        for (PolicyReplay run : simulation.runs()) {
            Result result = run.result();
            rows.add(row(
                    run.policy(),
                    Long.toString(result.transfers()),
                    result.cost(),
                    optimum,
                    Formats.decimal(result.gapCost(), 3)));
        }
        rows.add(row(
                "(never moving)",
                "0",
                first.neverMovingCost(),
                optimum,
                Formats.decimal(first.neverMovingGapCost(), 3)));
        rows.add(row("(optimum)", "-", optimum, optimum, "-"));
        List<String> footnotes = new ArrayList<>();
        footnotes.add("Cost is the leader's avoidable load above 50, plus 300 for each transfer, per row.");
        footnotes.addAll(simulation.gaps().sentences());
        if (gapsCost) {
            footnotes.add("FROM GAPS is the part of the cost that rests on that 100, and on no sample.");
        }
        return new ScoreTable(
                List.of("POLICY", "TRANSFERS", "COST", "TIMES OPTIMUM", "FROM GAPS")
                        .subList(0, width),
                rows.stream().map(row -> row.subList(0, width)).toList(),
                footnotes);
    }

    private static List<String> row(String policy, String transfers, double cost, double optimum, String fromGaps) {
        return List.of(
                policy,
                transfers,
                Formats.decimal(cost, 3),
                optimum > 0 ? Formats.decimal(cost / optimum, 2) : "",
                fromGaps);
    }
}
