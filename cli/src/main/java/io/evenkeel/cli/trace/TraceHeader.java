package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a CSV header alone says of each column, by its index.
 *
 * @param time one column, or a date and a time of day
 * @param data nodes, or the labels and load of a sample
 * @param leaderCost -1 if there is none
 * @param unnamed columns that must stay empty
 */
record TraceHeader(List<String> names, List<Integer> time, List<Integer> data, int leaderCost, List<Integer> unnamed) {
    static final String LEADER_COST = "leader_cost";

    /** Two more columns at the least, so that a note such as "Date, 1 May" above the table is not taken for it. */
    static boolean isHeader(List<String> cells) {
        return besideTime(cells).size() >= 2;
    }

    /** Why none of these lines is a header. */
    static String whyNone(List<List<String>> lines) {
        return lines.stream()
                .map(TraceHeader::besideTime)
                .filter(names -> names.size() == 1)
                .reduce((earlier, later) -> later)
                .map(NodeChoice::tooFewNodes)
                .orElse("no line near the top is a header such as time,n1,n2,n3 or time,node,load");
    }

    static TraceHeader of(CsvTable table) {
        List<String> names = table.header();
        List<Integer> time = new ArrayList<>();
        List<Integer> data = new ArrayList<>();
        List<Integer> costs = new ArrayList<>();
        List<Integer> unnamed = new ArrayList<>();
        checkNames(
                table,
                names.stream()
                        .filter(name -> !name.isEmpty() && !ColumnNames.isNotes(name))
                        .toList());
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column);

            if (ColumnNames.isNotes(name)) {
                continue;
            }
            if (!name.isEmpty()) {
                (ColumnNames.isTime(name) ? time : ColumnNames.isLeaderCost(name) ? costs : data).add(column);
            } else if (!time.isEmpty()) {
                // Before the time, an unnamed column is a data frame's row numbers.
                unnamed.add(column);
            }
        }
        if (costs.size() > 1) {
            throw table.errorHere("two columns are named " + LEADER_COST);
        }
        return new TraceHeader(names, time, data, costs.isEmpty() ? -1 : costs.get(0), unnamed);
    }

    static void checkNames(CsvTable table, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.length() > ColumnNames.MAX_LENGTH) {
                throw table.errorHere("a column has a name of over " + ColumnNames.MAX_LENGTH + " characters");
            }
            if (!seen.add(name)) {
                throw table.errorHere("two columns are named " + Limits.clip(name));
            }
        }
    }

    String timeOf(List<String> cells) {
        return String.join(" ", time.stream().map(cells::get).toList()).strip();
    }

    List<String> namesOf(List<Integer> columns) {
        return columns.stream().map(names::get).toList();
    }

    /** The column that the user has named in an option. */
    int column(String option, String name) {
        int column = names.indexOf(name);
        if (!data.contains(column)) {
            throw NodeChoice.noSuch(option, name, namesOf(data));
        }
        return column;
    }

    private static List<String> besideTime(List<String> cells) {
        return cells.stream().noneMatch(ColumnNames::isTime)
                ? List.of()
                : cells.stream()
                        .filter(cell -> !cell.isEmpty() && !ColumnNames.isTime(cell) && !ColumnNames.isLeaderCost(cell))
                        .toList();
    }
}
