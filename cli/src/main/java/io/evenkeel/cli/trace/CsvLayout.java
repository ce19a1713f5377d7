package io.evenkeel.cli.trace;

import io.evenkeel.cli.trace.SampleLines.Line;
import io.evenkeel.state.log.Limits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Whether a CSV trace is wide, with a column for each node, or long, with a line for each sample. The header and the
 * first lines decide; whatever they mislead shows later as an error or in the list of nodes.
 */
final class CsvLayout {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,15}([.,]0+)?");

    private final TraceHeader header;
    private final List<Line> preview;
    private final TraceOptions options;
    private final int distinctTimes;

    CsvLayout(TraceHeader header, List<Line> preview, TraceOptions options) {
        this.header = header;
        this.preview = preview;
        this.options = options;
        distinctTimes = (int) preview.stream().map(Line::time).distinct().count();
    }

    boolean isLong() {
        if (options.nodeColumn() != null || options.loadColumn() != null) {
            return true;
        }
        if (!options.nodes().isEmpty() && header.names().containsAll(options.nodes())) {
            return false;
        }
        List<Integer> labels = labels();
        List<Integer> figures = figures();
        if (labels.isEmpty() || figures.isEmpty()) {
            return false;
        }
        return header.namesOf(labels).stream().anyMatch(ColumnNames::namesNodes)
                || header.namesOf(figures).stream().anyMatch(ColumnNames::isValue)
                || labels.stream().anyMatch(this::takesTurns)
                || (figures.size() == 1 && preview.size() > 1);
    }

    /** In a wide trace, the columns that are nodes. */
    List<Integer> nodes() {
        if (!options.nodes().isEmpty()) {
            return options.nodes().stream()
                    .map(name -> header.column("--nodes", name))
                    .toList();
        }
        return header.data().stream()
                .filter(column -> !ColumnNames.isSummary(name(column)) && !numbersRows(column) && !isWords(column))
                .toList();
    }

    /** In a long trace, the columns that say what a sample is of. */
    List<Integer> labels() {
        return header.data().stream().filter(this::isLabel).toList();
    }

    /** In a long trace, the column of loads. */
    int load() {
        if (options.loadColumn() != null) {
            return header.column("--load-column", options.loadColumn());
        }
        List<Integer> figures = figures();
        List<Integer> values = figures.stream()
                .filter(column -> ColumnNames.isValue(name(column)))
                .toList();
        List<Integer> candidates = values.isEmpty() ? figures : values;
        if (candidates.size() != 1) {
            throw new IllegalArgumentException("each line is a sample of one node, but which column is its load?"
                    + " Give --load-column with one of "
                    + ColumnNames.listed(header.namesOf(candidates.isEmpty() ? header.data() : candidates)));
        }
        return candidates.get(0);
    }

    private List<Integer> figures() {
        return header.data().stream()
                .filter(column -> !isLabel(column) && !numbersRows(column))
                .toList();
    }

    private boolean isLabel(int column) {
        String name = name(column);
        if (name.equals(options.loadColumn()) || ColumnNames.isValue(name)) {
            return false;
        }
        if (name.equals(options.nodeColumn())) {
            return true;
        }
        List<String> cells = cells(column);
        if (cells.isEmpty()) {
            return false;
        }
        if (cells.stream().noneMatch(LoadParser::isNumber)) {
            return ColumnNames.namesNodes(name) || isWords(column) || repeats(column);
        }
        // Nodes may go by numbers, and in a wide trace a node may be called "server".
        if (!cells.stream().allMatch(WHOLE_NUMBER.asMatchPredicate())) {
            return false;
        }
        if (ColumnNames.namesNodes(name)) {
            return takesTurns(column)
                    || header.namesOf(header.data()).stream().anyMatch(ColumnNames::isValue)
                    || (header.data().size() == 2 && repeats(column));
        }
        return column == header.data().get(0)
                && takesTurns(column)
                && header.data().stream().noneMatch(this::isNamedLabel);
    }

    private boolean isNamedLabel(int column) {
        return ColumnNames.namesNodes(name(column)) || isWords(column);
    }

    /** Whether each time has several lines, which go through the same few values of this column once each. */
    private boolean takesTurns(int column) {
        Map<String, Set<String>> byTime = new HashMap<>();
        for (Line line : preview) {
            if (!byTime.computeIfAbsent(line.time(), time -> new HashSet<>())
                    .add(line.cells().get(column))) {
                return false;
            }
        }
        int most = byTime.values().stream().mapToInt(Set::size).max().orElse(0);
        return most > 1 && most == distinct(column);
    }

    /** Whether the column has as few values as the names of nodes would. */
    private boolean repeats(int column) {
        return distinct(column) <= Math.min(Limits.MAX_MEMBERS, cells(column).size() / 2);
    }

    boolean numbersRows(int column) {
        if (ColumnNames.isRowNumber(name(column))) {
            return true;
        }
        List<String> cells = cells(column);
        return column < header.time().get(0)
                && cells.size() > 2
                && distinctTimes == preview.size()
                && cells.stream().allMatch(WHOLE_NUMBER.asMatchPredicate())
                && IntStream.range(1, cells.size())
                        .allMatch(i -> wholePart(cells.get(i)) == wholePart(cells.get(i - 1)) + 1);
    }

    /** A single word among loads is a bad cell, and is refused as one. */
    boolean isWords(int column) {
        List<String> cells = cells(column);
        return cells.size() > 1 && cells.stream().allMatch(cell -> Character.isLetter(cell.codePointAt(0)));
    }

    private static long wholePart(String number) {
        return Long.parseLong(number.replaceFirst("[.,].*", ""));
    }

    private long distinct(int column) {
        return cells(column).stream().distinct().count();
    }

    private List<String> cells(int column) {
        return preview.stream()
                .map(line -> line.cells().get(column))
                .filter(cell -> !LoadParser.isMissing(cell))
                .toList();
    }

    private String name(int column) {
        return header.names().get(column);
    }
}
