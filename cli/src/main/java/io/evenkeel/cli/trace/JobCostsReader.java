package io.evenkeel.cli.trace;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.trace.SampleLines.Line;
import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Reads what jobs cost: CSV with a column for each job, and a row for each row of the nodes' trace. Bad input is an
 * IllegalArgumentException that names the file, the place and the cause.
 */
public final class JobCostsReader implements Closeable {
    /** Room for the most jobs, with the longest names. */
    private static final int MAX_ROW_CHARS = 1_000_000;

    private final CsvTable table;
    private final WideRows rows;
    private long given;

    public JobCostsReader(String name, InputStream bytes, TraceOptions options, Consumer<String> notes)
            throws IOException {
        table = new CsvTable(
                name,
                CsvTable.decode(bytes),
                MAX_ROW_CHARS,
                JobCostsReader::isHeader,
                lines -> "no line near the top is a header such as time,job1,job2");
        TraceHeader header = headerOf(table);
        SampleLines lines = new SampleLines(table, header, notes);
        List<Integer> columns = jobColumns(header, lines.preview(), options, notes);
        rows = new WideRows(table, header, lines, columns, new LoadParser(options.scale()));
        if (jobs().isEmpty() || jobs().size() > Limits.MAX_NAMED_JOBS) {
            throw table.error("there are " + jobs().size() + " jobs; a replay takes 1 to " + Limits.MAX_NAMED_JOBS);
        }
    }

    public List<String> jobs() {
        return rows.nodes();
    }

    /** The costs that go with the next row of the nodes' trace; NaN for an empty cell. */
    public double[] costsAt(RowTime time) throws IOException {
        TraceRow row = rows.next();
        if (row == null) {
            throw table.error("it ends after " + Formats.count(given, "row") + ", and the nodes' trace goes on");
        }
        if (row.time().secondsSince(time) != 0) {
            throw table.error(
                    "row " + given + " is at " + Limits.clip(row.time().text()) + ", but at " + Limits.clip(time.text())
                            + " in the nodes' trace; both files need the same times");
        }
        given++;
        return row.loads();
    }

    public void requireEnd() throws IOException {
        if (rows.next() != null) {
            throw table.error("it goes on after the " + Formats.count(given, "row") + " of the nodes' trace");
        }
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    /** A lone job has a valid name, so that a note such as "Date, 1 May" above the table is not taken for it. */
    private static boolean isHeader(List<String> cells) {
        int time = timeColumn(cells);
        List<String> others = cells.stream()
                .filter(cell -> time >= 0 && !cell.equals(cells.get(time)))
                .toList();
        return others.size() > 1 || others.stream().anyMatch(Limits::isValidId);
    }

    private static int timeColumn(List<String> cells) {
        return IntStream.range(0, cells.size())
                .filter(column -> ColumnNames.isTime(cells.get(column)))
                .findFirst()
                .orElse(-1);
    }

    private static TraceHeader headerOf(CsvTable table) {
        List<String> names = table.header();
        int first = timeColumn(names);
        boolean dateAndTime = names.get(first).equalsIgnoreCase("date")
                && first + 1 < names.size()
                && ColumnNames.isTime(names.get(first + 1));
        List<Integer> time = dateAndTime ? List.of(first, first + 1) : List.of(first);
        List<Integer> named = new ArrayList<>();
        List<Integer> unnamed = new ArrayList<>();
        for (int column = 0; column < names.size(); column++) {
            // Before the time, an unnamed column is a data frame's row numbers.
            if (!time.contains(column) && (column > first || !names.get(column).isEmpty())) {
                (names.get(column).isEmpty() ? unnamed : named).add(column);
            }
        }
        TraceHeader header = new TraceHeader(names, time, named, -1, unnamed);
        TraceHeader.checkNames(table, header.namesOf(named));
        return header;
    }

    /** A job may well be called "index", "count" or "comments", so a column's place and cells count as well as its name. */
    private static List<Integer> jobColumns(
            TraceHeader header, List<Line> preview, TraceOptions options, Consumer<String> notes) {
        CsvLayout layout = new CsvLayout(header, preview, options);
        List<Integer> jobs = new ArrayList<>(header.data());
        jobs.removeIf(
                column -> column < header.time().get(0) && (layout.numbersRows(column) || layout.isWords(column)));
        Deque<Integer> last = new ArrayDeque<>();
        while (jobs.size() > 1 && suggestsNoJob(header.names().get(jobs.get(jobs.size() - 1)))) {
            last.push(jobs.remove(jobs.size() - 1));
        }
        for (int column : last) {
            String name = header.names().get(column);
            if (!preview.stream().allMatch(line -> isNoCost(name, line.cells(), column, jobs))) {
                notes.accept(name + " holds costs of its own, so it is taken for a job");
                jobs.add(column);
            }
        }
        List<Integer> others = new ArrayList<>(header.data());
        others.removeAll(Set.copyOf(jobs));
        if (!others.isEmpty()) {
            notes.accept("not jobs, and left out: " + ColumnNames.listed(header.namesOf(others)));
        }
        return jobs;
    }

    private static boolean suggestsNoJob(String name) {
        return ColumnNames.isSummary(name) || ColumnNames.isNotes(name);
    }

    /** Whether the cell is a note, or sums up the jobs' cells, perhaps rounded. */
    private static boolean isNoCost(String name, List<String> cells, int column, List<Integer> jobs) {
        double value = LoadParser.number(cells.get(column));
        if (Double.isNaN(value) || ColumnNames.isNotes(name)) {
            return Double.isNaN(value);
        }
        DoubleSummaryStatistics costs = jobs.stream()
                .mapToDouble(job -> LoadParser.number(cells.get(job)))
                .filter(Double::isFinite)
                .summaryStatistics();
        return DoubleStream.of(costs.getSum(), costs.getAverage(), costs.getMin(), costs.getMax())
                .anyMatch(summary -> Math.abs(summary - value) <= 0.5);
    }
}
