package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.state.replay.Result;
import java.util.List;

/** The result for people: a lone policy's transfers, then each policy's score between the two yardsticks. */
final class TextReport {
    private TextReport() {}

    static void print(Simulation simulation, Terminal terminal) {
        List<PolicyReplay> runs = simulation.runs();
        Result first = runs.get(0).result();
        terminal.print(Formats.count(first.rows(), "row") + " of "
                + Formats.count(simulation.nodes().size(), "node") + "; "
                + simulation.nodes().get(0) + " leads first.");
        terminal.print("Nodes: " + String.join(", ", simulation.nodes()));
        terminal.print("");
        if (runs.size() == 1 && first.transfers() > 0) {
            runs.get(0).transfers().forEach(timed -> terminal.print(timed.line("")));
            terminal.print("");
        }
        ScoreTable scores = ScoreTable.of(simulation);
        Table table = new Table(scores.headings());
        scores.rows().forEach(table::add);
        terminal.print(table.lines());
        terminal.print("");
        terminal.print(scores.footnotes());
    }
}
