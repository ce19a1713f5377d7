package io.evenkeel.cli.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lines of a CSV trace that hold samples. The first few are read ahead, to show what each column holds. */
final class SampleLines {
    private static final int PREVIEW_LINES = 100;

    record Line(long number, String time, List<String> cells) {}

    private final CsvTable table;
    private final TraceHeader header;
    private final Consumer<String> notes;
    private final List<Line> preview = new ArrayList<>();
    private int given;

    SampleLines(CsvTable table, TraceHeader header, Consumer<String> notes) throws IOException {
        this.table = table;
        this.header = header;
        this.notes = notes;
        for (Line line = read(); line != null; line = preview.size() < PREVIEW_LINES ? read() : null) {
            preview.add(line);
        }
    }

    List<Line> preview() {
        return preview;
    }

    /** Every line from the first, and then null. */
    @Nullable
    Line next() throws IOException {
        return given < preview.size() ? preview.get(given++) : read();
    }

    private @Nullable Line read() throws IOException {
        for (List<String> cells = table.next(); cells != null; cells = table.next()) {
            String time = header.timeOf(cells);
            if (isSummary(time.isEmpty() ? cells.get(0) : time) || (preview.isEmpty() && isUnits(cells))) {
                notes.accept("line " + table.line() + " is not a sample, and is left out");
                continue;
            }
            for (int column : header.unnamed()) {
                if (!cells.get(column).isEmpty()) {
                    throw table.errorHere("column " + (column + 1) + " has a value but no name in the header");
                }
            }
            return new Line(table.line(), time, cells);
        }
        return null;
    }

    private static boolean isSummary(String cell) {
        return !cell.isEmpty() && !Character.isDigit(cell.charAt(0)) && ColumnNames.isSummary(cell);
    }

    private static boolean isUnits(List<String> cells) {
        return cells.stream().flatMapToInt(String::chars).noneMatch(Character::isDigit);
    }
}
