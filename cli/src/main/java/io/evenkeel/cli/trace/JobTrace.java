package io.evenkeel.cli.trace;

import io.evenkeel.cli.terminal.Words;
import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what jobs cost: CSV with a column for each job, and a row for each row of the nodes' trace. Bad input is an
 * IllegalArgumentException that names the file, the place and the cause.
 */
public final class JobTrace implements Closeable {
    /** Room for the most jobs, with the longest names. */
    private static final int MAX_ROW_CHARS = 1_000_000;

    private final CsvTable table;
    private final WideRows rows;
    private long given;

    public JobTrace(String name, InputStream bytes, LoadParser.@Nullable Scale scale, Consumer<String> notes)
            throws IOException {
        table = new CsvTable(
                name,
                CsvTable.decode(bytes),
                MAX_ROW_CHARS,
                JobTrace::isHeader,
                lines -> "no line near the top is a header such as time,job1,job2");
        TraceHeader header = headerOf(table, notes);
        rows = new WideRows(table, header, new SampleLines(table, header, notes), header.data(), new LoadParser(scale));
    }

    public List<String> jobs() {
        return rows.nodes();
    }

    /** The costs that go with the next row of the nodes' trace; NaN for an empty cell. */
    public double[] costsAt(RowTime time) throws IOException {
        TraceRow row = rows.next();
        if (row == null) {
            throw table.error("it ends after " + Words.count(given, "row") + ", and the nodes' trace goes on");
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
            throw table.error("it goes on after the " + Words.count(given, "row") + " of the nodes' trace");
        }
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    /** A lone job has a valid name, so that a note such as "Date, 1 May" above the table is not taken for it. */
    private static boolean isHeader(List<String> cells) {
        int time = timeColumn(cells);
        List<String> after = cells.subList(time + 1, cells.size());
        return time >= 0 && (after.size() > 1 || after.stream().anyMatch(Limits::isValidId));
    }

    private static int timeColumn(List<String> cells) {
        return IntStream.range(0, cells.size())
                .filter(column -> ColumnNames.isTime(cells.get(column)))
                .findFirst()
                .orElse(-1);
    }

    /** A job may well be called "index" or "count", so only the last columns are taken for totals or notes. */
    private static TraceHeader headerOf(CsvTable table, Consumer<String> notes) {
        List<String> names = table.header();
        int first = timeColumn(names);
        boolean dateAndTime = names.get(first).equalsIgnoreCase("date") && ColumnNames.isTime(names.get(first + 1));
        List<Integer> time = dateAndTime ? List.of(first, first + 1) : List.of(first);
        int start = first + time.size();
        int end = names.size();
        while (end > start + 1
                && (ColumnNames.isSummary(names.get(end - 1)) || ColumnNames.isNotes(names.get(end - 1)))) {
            end--;
        }
        List<String> others = new ArrayList<>(names.subList(0, first));
        others.addAll(names.subList(end, names.size()));
        others.removeIf(String::isEmpty);
        if (!others.isEmpty()) {
            notes.accept("not jobs, and left out: " + ColumnNames.listed(others));
        }
        Map<Boolean, List<Integer>> byNamed = IntStream.range(start, end)
                .boxed()
                .collect(Collectors.partitioningBy(column -> !names.get(column).isEmpty()));
        TraceHeader header = new TraceHeader(
                names, time, Objects.requireNonNull(byNamed.get(true)), -1, Objects.requireNonNull(byNamed.get(false)));
        checkJobs(table, header.namesOf(header.data()));
        return header;
    }

    private static void checkJobs(CsvTable table, List<String> jobs) {
        if (jobs.isEmpty() || jobs.size() > Limits.MAX_NAMED_JOBS) {
            throw table.errorHere("there are " + jobs.size() + " jobs; a replay takes 1 to " + Limits.MAX_NAMED_JOBS);
        }
        Set<String> seen = new HashSet<>();
        for (String job : jobs) {
            if (job.length() > ColumnNames.MAX_LENGTH) {
                throw table.errorHere("a column has a name of over " + ColumnNames.MAX_LENGTH + " characters");
            }
            if (!seen.add(job)) {
                throw table.errorHere("two columns are named " + Limits.clip(job));
            }
        }
    }
}
