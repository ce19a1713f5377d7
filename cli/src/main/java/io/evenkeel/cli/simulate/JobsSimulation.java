package io.evenkeel.cli.simulate;

import com.google.common.collect.Iterables;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.trace.JobCostsReader;
import io.evenkeel.cli.trace.TraceReader;
import io.evenkeel.cli.trace.TraceRow;
import io.evenkeel.internal.http.Json;
import io.evenkeel.state.replay.JobsReplay;
import io.evenkeel.state.replay.JobsResult;
import io.evenkeel.state.replay.Transfer;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;

/** One pass over a trace of nodes and one of jobs, and its result for people or as JSON. */
final class JobsSimulation implements Closeable {
    private final TraceReader trace;
    private final JobCostsReader jobs;
    private final Terminal terminal;
    private final TransferSpool transfers = new TransferSpool();

    JobsSimulation(TraceReader trace, JobCostsReader jobs, Terminal terminal) throws IOException {
        this.trace = trace;
        this.jobs = jobs;
        this.terminal = terminal;
    }

    JobsResult run(ReplaySettings settings, Progress progress) throws IOException {
        TraceRow first = Objects.requireNonNull(trace.next(), "the reader refuses a trace with no rows");
        JobsReplay replay = new JobsReplay(trace.nodes(), jobs.jobs(), settings.begin(first));
        if (trace.hasLeaderCost()) {
            terminal.note("with --jobs there is no default job, so the leader_cost column is left out");
        }
        long number = 0;
        for (TraceRow row = first; row != null; row = trace.next()) {
            settings.noteChanges(row, number);
            for (Transfer transfer : replay.row(row.loads(), jobs.costsAt(row.time()))) {
                transfers.add(transfer, row.time().text());
            }
            progress.reached(++number);
        }
        jobs.requireEnd();
        settings.noteTimes(trace.order());
        return replay.result();
    }

    void printText(JobsResult result) {
        terminal.print(Formats.count(result.rows(), "row") + " of "
                + Formats.count(trace.nodes().size(), "node") + " and "
                + Formats.count(jobs.jobs().size(), "job") + ", which start spread evenly by count.");
        terminal.print("Nodes: " + String.join(", ", trace.nodes()));
        terminal.print("");
        transfers.forEach(timed -> terminal.print(timed.line(timed.transfer().job() + ", ")));
        if (result.transfers() > 0) {
            terminal.print("");
        }
        Table table = new Table("PLACEMENT", "TRANSFERS", "COST");
        table.add("evenkeel", Long.toString(result.transfers()), Formats.decimal(result.cost(), 3));
        table.add("(never moving)", "0", Formats.decimal(result.neverMovingCost(), 3));
        terminal.print(table.lines());
        terminal.print("");
        terminal.print("Cost is the load above 50 on each job's node, plus 300 for each transfer, per job and row.");
    }

    Json json(JobsResult result) {
        return new Json()
                .with("rows", result.rows())
                .with("nodes", trace.nodes())
                .with("jobs", jobs.jobs())
                .with("never_moving_cost", result.neverMovingCost())
                .with("cost", result.cost())
                .with(
                        "transfers",
                        Iterables.transform(
                                transfers,
                                timed -> timed.json()
                                        .with("job", timed.transfer().job())));
    }

    @Override
    public void close() throws IOException {
        transfers.close();
    }
}
