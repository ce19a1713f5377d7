package io.evenkeel.cli.trace;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSV trace with a column for each node, read as it is needed. */
final class WideRows implements Rows {
    private final CsvTable table;
    private final TraceHeader header;
    private final SampleLines lines;
    private final List<Integer> columns;
    private final LoadParser loads;
    private final TimeParser times = new TimeParser();
    private final RowOrder order = new RowOrder();

    WideRows(CsvTable table, TraceHeader header, SampleLines lines, List<Integer> columns, LoadParser loads) {
        this.table = table;
        this.header = header;
        this.lines = lines;
        this.columns = columns;
        this.loads = loads;
    }

    @Override
    public List<String> nodes() {
        return header.namesOf(columns);
    }

    @Override
    public boolean hasLeaderCost() {
        return header.leaderCost() >= 0;
    }

    @Override
    public @Nullable TraceRow next() throws IOException {
        SampleLines.Line line = lines.next();
        if (line == null) {
            return null;
        }
        try {
            RowTime time = times.parse(line.time());
            order.next(time);
            double[] values = new double[columns.size()];
            for (int node = 0; node < values.length; node++) {
                int column = columns.get(node);
                values[node] =
                        loads.ofNode(header.names().get(column), line.cells().get(column));
            }
            return new TraceRow(
                    time,
                    values,
                    hasLeaderCost() ? loads.ofLeading(line.cells().get(header.leaderCost())) : Double.NaN);
        } catch (IllegalArgumentException e) {
            throw table.error(line.number(), String.valueOf(e.getMessage()));
        }
    }

    @Override
    public RowOrder order() {
        return order;
    }

    @Override
    public void close() throws IOException {
        table.close();
    }
}
