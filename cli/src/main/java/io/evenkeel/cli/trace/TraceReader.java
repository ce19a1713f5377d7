package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a trace a row at a time, from wide CSV, long CSV or Prometheus's JSON. Bad input is an
 * IllegalArgumentException that names the file, the place and the cause.
 */
public final class TraceReader implements Closeable {

    private final String name;
    private final TraceOptions options;
    private final LoadParser loads;
    private final Consumer<String> notes;
    private final Rows rows;

    /** A long trace is read to its end here. {@code notes} hears of whatever was left out or adjusted. */
    public TraceReader(String name, InputStream bytes, TraceOptions options, Consumer<String> notes)
            throws IOException {
        this.name = name;
        this.options = options;
        this.loads = new LoadParser(options.scale());
        this.notes = notes;
        BufferedReader text = CsvTable.decode(bytes);
        SeriesSet series = new SeriesSet(options, loads);
        try {
            rows = PrometheusJson.isJson(text) ? fromJson(text, series) : fromCsv(text, series);
            if (rows.nodes().size() < 2) {
                throw error(NodeChoice.tooFewNodes(rows.nodes()));
            }
        } catch (IOException | RuntimeException e) {
            series.close();
            throw e;
        }
    }

    /** The nodes' names, as the trace spells them. The first leads first. */
    public List<String> nodes() {
        return rows.nodes();
    }

    public boolean hasLeaderCost() {
        return rows.hasLeaderCost();
    }

    /** Null at the end. Some faults show only then, so print nothing before it. */
    public @Nullable TraceRow next() throws IOException {
        TraceRow row = rows.next();
        if (row == null) {
            String doubt = loads.doubt();
            if (doubt != null) {
                throw error(doubt);
            }
            loads.adjustment().ifPresent(notes);
        }
        return row;
    }

    /** The times of the rows read so far. */
    public RowOrder order() {
        return rows.order();
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    private Rows fromJson(BufferedReader text, SeriesSet series) throws IOException {
        if (options.loadColumn() != null) {
            throw error("--load-column is for CSV; a series in JSON has one value");
        }
        return inThisFile(() -> {
            PrometheusJson.read(text, series);
            return series.join(notes);
        });
    }

    private Rows fromCsv(BufferedReader text, SeriesSet series) throws IOException {
        CsvTable table =
                new CsvTable(name, text, RowLimitReader.USUAL_CHARS, TraceHeader::isHeader, TraceHeader::whyNone);
        TraceHeader header = TraceHeader.of(table);
        SampleLines lines = new SampleLines(table, header, notes);
        CsvLayout layout = new CsvLayout(header, lines.preview(), options);
        if (layout.isLong()) {
            collect(table, header, lines, layout, series);
            return inThisFile(() -> series.join(notes));
        }
        List<Integer> columns = inThisFile(() -> {
            List<Integer> nodes = layout.nodes();
            NodeChoice.checkAtMostACluster(nodes.size());
            return nodes;
        });
        List<Integer> others = new ArrayList<>(header.data());
        others.removeAll(columns);
        if (!others.isEmpty() && options.nodes().isEmpty()) {
            notes.accept(NodeChoice.notNodes(header.namesOf(others)));
        }
        return new WideRows(table, header, lines, columns, loads);
    }

    private void collect(CsvTable table, TraceHeader header, SampleLines lines, CsvLayout layout, SeriesSet series)
            throws IOException {
        List<Integer> labelColumns = layout.labels();
        int load = inThisFile(layout::load);
        List<String> identifying = inThisFile(() -> series.identifying(header.namesOf(labelColumns)));
        if (identifying.isEmpty()) {
            throw error("which column names the node of each line? Give --node-column");
        }
        notes.accept("each line is one sample: the node is in " + ColumnNames.listed(identifying) + ", and its load in "
                + Limits.clip(header.names().get(load)));
        for (SampleLines.Line line = lines.next(); line != null; line = lines.next()) {
            List<String> cells = line.cells();
            Map<String, String> labels = new LinkedHashMap<>();
            labelColumns.forEach(column -> labels.put(header.names().get(column), cells.get(column)));
            String cost = header.leaderCost() < 0 ? null : cells.get(header.leaderCost());
            try {
                series.add(identifying, labels, line.time(), cells.get(load), cost);
            } catch (IllegalArgumentException e) {
                throw table.error(line.number(), String.valueOf(e.getMessage()));
            }
        }
    }

    private <T> T inThisFile(IOSupplier<T> step) throws IOException {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            throw error(e.getMessage());
        }
    }

    private IllegalArgumentException error(@Nullable String cause) {
        return new IllegalArgumentException(name + ": " + cause);
    }
}
