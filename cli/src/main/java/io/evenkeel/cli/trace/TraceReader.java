package io.evenkeel.cli.trace;

import io.evenkeel.state.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a trace a row at a time. Bad input is an IllegalArgumentException that names the file, line and cause. */
public final class TraceReader implements Closeable {
    private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?(totals?|sum|average|avg|mean|min|max):?");

    private final CsvTable table;
    private final TraceHeader header;
    private final LoadParser loads;
    private final Consumer<String> notes;
    private final TimeParser times = new TimeParser();
    private final RowOrder order = new RowOrder();
    private boolean sawRow;

    /** {@code notes} hears of rows that were left out. */
    public TraceReader(String name, InputStream bytes, LoadParser.@Nullable Scale scale, Consumer<String> notes)
            throws IOException {
        this.table = new CsvTable(name, bytes, TraceHeader::isHeader, "time,n1,n2,n3");
        this.header = TraceHeader.of(table);
        this.loads = new LoadParser(scale);
        this.notes = notes;
    }

    /** The nodes' names, as the header spells them. The first leads first. */
    public List<String> nodes() {
        return header.nodes().stream().map(table.header()::get).toList();
    }

    public boolean hasLeaderCost() {
        return header.leaderCost() >= 0;
    }

    /** Null at the end. Some faults show only then, so print nothing before it. */
    public @Nullable TraceRow next() throws IOException {
        for (List<String> cells = table.next(); cells != null; cells = table.next()) {
            String time = header.timeOf(cells);
            if (SUMMARY.matcher(time).matches() || (!sawRow && isUnits(cells))) {
                notes.accept("line " + table.line() + " is not a sample, and is left out");
                continue;
            }
            sawRow = true;
            try {
                return row(time, cells);
            } catch (IllegalArgumentException e) {
                throw table.errorHere(String.valueOf(e.getMessage()));
            }
        }
        String doubt = loads.doubt();
        if (doubt != null) {
            throw table.error(doubt);
        }
        return null;
    }

    public OptionalDouble meanStepSeconds() {
        return order.meanStepSeconds();
    }

    @Override
    public void close() throws IOException {
        table.close();
    }

    private static boolean isUnits(List<String> cells) {
        return cells.stream().flatMapToInt(String::chars).noneMatch(Character::isDigit);
    }

    private TraceRow row(String time, List<String> cells) {
        RowTime rowTime = times.parse(time);
        order.next(rowTime);
        for (int column : header.unnamed()) {
            if (!cells.get(column).isEmpty()) {
                throw new IllegalArgumentException("column " + (column + 1) + " has a value but no name in the header");
            }
        }
        double[] values = new double[header.nodes().size()];
        for (int node = 0; node < values.length; node++) {
            values[node] = cell(cells, header.nodes().get(node));
        }
        return new TraceRow(rowTime, values, hasLeaderCost() ? cell(cells, header.leaderCost()) : Double.NaN);
    }

    private double cell(List<String> cells, int column) {
        try {
            return column == header.leaderCost() ? loads.parse(cells.get(column)) : loads.ofNode(cells.get(column));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Limits.clip(table.header().get(column)) + ": " + e.getMessage(), e);
        }
    }
}
