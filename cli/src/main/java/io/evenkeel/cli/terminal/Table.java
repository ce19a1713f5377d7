package io.evenkeel.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Aligned columns. A column with nothing in it is left out, and one of numbers is aligned to the right. */
public final class Table {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<String> headings) {
        this.headings = List.copyOf(headings);
    }

    public Table(String... headings) {
        this(List.of(headings));
    }

    public void add(List<String> cells) {
        rows.add(cells.stream().map(Terminal::printable).toList());
    }

    public void add(String... cells) {
        add(List.of(cells));
    }

    public List<String> lines() {
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
        for (int column = 0; column < headings.size(); column++) {
            appendColumn(column, lines);
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }

    private void appendColumn(int column, List<StringBuilder> lines) {
        List<String> cells =
                new ArrayList<>(rows.stream().map(row -> row.get(column)).toList());
        if (cells.stream().allMatch(String::isEmpty)) {
            return;
        }
        boolean numeric = cells.stream().allMatch(cell -> cell.matches("-?[0-9.]*(%| ms)?"))
                && cells.stream().anyMatch(cell -> cell.length() > 0 && !cell.equals("-"));
        cells.add(0, headings.get(column));
        int width = cells.stream().mapToInt(String::length).max().orElseThrow();
        for (int line = 0; line < cells.size(); line++) {
            String cell = cells.get(line);
            String padding = " ".repeat(width - cell.length());
            lines.get(line).append(numeric ? padding + cell : cell + padding).append("  ");
        }
    }
}
