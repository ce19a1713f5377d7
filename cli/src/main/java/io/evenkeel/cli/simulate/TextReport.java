package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.terminal.Words;
import io.evenkeel.state.replay.Result;
import java.io.IOException;
import java.util.List;

/** The result for people: a lone policy's transfers, then each policy's score between the two yardsticks. */
final class TextReport {
    private TextReport() {}

    static void print(Simulation simulation, Terminal terminal) throws IOException {
        List<PolicyReplay> runs = simulation.runs();
        Result first = runs.get(0).result();
        terminal.print(Words.count(first.rows(), "row") + " of "
                + Words.count(simulation.nodes().size(), "node") + "; "
                + simulation.nodes().get(0) + " leads first.");
        terminal.print("");
        if (runs.size() == 1 && first.transfers() > 0) {
            runs.get(0).transfers().forEach(Long.MAX_VALUE, (transfer, time) -> {
                String when = time.equals(Long.toString(transfer.row())) ? "" : " (" + time + ")";
                terminal.print("row " + transfer.row() + when + ": " + transfer.from() + " -> " + transfer.to() + ". "
                        + transfer.explanation());
            });
            terminal.print("");
        }
        Table table = new Table("POLICY", "TRANSFERS", "COST", "TIMES OPTIMUM");
        for (PolicyReplay run : runs) {
            addRow(
                    table,
                    run.policy(),
                    Long.toString(run.result().transfers()),
                    run.result().cost(),
                    first);
        }
        addRow(table, "(never moving)", "0", first.neverMovingCost(), first);
        addRow(table, "(optimum)", "-", first.optimalCost(), first);
        terminal.print(table.lines());
        terminal.print("");
        terminal.print("Cost is the leader's avoidable load above 50, plus 300 for each transfer, per row.");
    }

    private static void addRow(Table table, String policy, String transfers, double cost, Result yardstick) {
        double optimum = yardstick.optimalCost();
        table.add(policy, transfers, Words.decimal(cost, 3), optimum > 0 ? Words.decimal(cost / optimum, 2) : "");
    }
}
